-- Adds up the mentions of the entities in `chosen`, which `own_mentions` and `own_headers` hold.
-- Indexes are cheapest made after their rows.

CREATE INDEX IF NOT EXISTS mentions_by_entity ON mentions (entity_id);
CREATE INDEX IF NOT EXISTS mentions_by_document ON mentions (doc_id, start);
CREATE INDEX IF NOT EXISTS header_mentions_by_entity ON header_mentions (entity_id);
CREATE INDEX IF NOT EXISTS header_mentions_by_document ON header_mentions (doc_id, origin);
CREATE INDEX IF NOT EXISTS entities_by_name ON entities (name);
CREATE INDEX IF NOT EXISTS documents_by_date ON documents (date);
CREATE INDEX IF NOT EXISTS evidence_by_mention ON evidence (mention_id);

DELETE FROM appearances WHERE entity_id IN chosen;
DELETE FROM aliases WHERE entity_id IN chosen;
DELETE FROM period_counts WHERE entity_id IN chosen;
DELETE FROM epoch_counts WHERE entity_id IN chosen;
DELETE FROM correspondence WHERE +sender_id IN chosen OR +recipient_id IN chosen;

UPDATE mentions SET page = (
    SELECT page FROM pages WHERE doc_id = mentions.doc_id AND start <= mentions.start ORDER BY start DESC, page DESC
) WHERE page IS NULL AND doc_id IN (SELECT doc_id FROM pages);

INSERT INTO epochs
SELECT epoch, min(date) FILTER (WHERE NOT stray_date), max(date) FILTER (WHERE NOT stray_date), sum(counted)
FROM documents WHERE epoch IS NOT NULL AND NOT EXISTS (SELECT * FROM epochs) GROUP BY epoch;

-- Prominence counts the names in texts and headlines. To write or to receive a document is not to be covered by it.
CREATE TEMP VIEW names AS
SELECT entity_id, doc_id, text, probability, counted FROM own_mentions WHERE level = 'NAM'
UNION ALL
SELECT entity_id, doc_id, text, probability, counted AND origin = 'title' FROM own_headers WHERE text != '';

CREATE TEMP TABLE visits AS
SELECT entity_id, doc_id, uses, is_sure, period, epoch, iif(stray_date, NULL, date) AS day FROM (
    SELECT entity_id, doc_id, sum(counted) AS uses, max(probability) >= 0.8 AS is_sure
    FROM names GROUP BY entity_id, doc_id
) CROSS JOIN documents USING (doc_id) WHERE uses AND counted;

INSERT INTO appearances SELECT entity_id, doc_id, uses FROM visits;
CREATE INDEX IF NOT EXISTS appearances_by_document ON appearances (doc_id);

INSERT INTO aliases
SELECT entity_id, alias, total, folded(alias) FROM (
    SELECT entity_id, readable(text) AS alias, sum(uses) AS total
    FROM (SELECT entity_id, text, sum(counted) AS uses FROM names GROUP BY entity_id, text)
    GROUP BY entity_id, alias
);
CREATE INDEX IF NOT EXISTS aliases_by_folded ON aliases (folded);

UPDATE entities SET (mentions, documents, first_date, last_date) = (sums.total, sums.seen, sums.earliest, sums.latest)
FROM (
    SELECT entity_id AS id, sum(uses) AS total, count(*) AS seen,
        coalesce(min(day) FILTER (WHERE is_sure), min(day)) AS earliest,
        coalesce(max(day) FILTER (WHERE is_sure), max(day)) AS latest
    FROM visits GROUP BY entity_id
) AS sums WHERE entity_id = sums.id;

UPDATE entities SET (descriptions, pronouns) = (sums.described, sums.pointed) FROM (
    SELECT entity_id AS id, sum(level = 'NOM') AS described, sum(level = 'PRO') AS pointed
    FROM own_mentions WHERE level != 'NAM' AND counted GROUP BY entity_id
) AS sums WHERE entity_id = sums.id;

CREATE TEMP TABLE parts AS
SELECT DISTINCT doc_id, entity_id, origin FROM header_mentions
WHERE origin != 'title' AND counted AND entity_id IS NOT NULL
    AND doc_id IN (SELECT doc_id FROM own_headers WHERE origin != 'title');

UPDATE entities SET (authored, received) = (sums.sent, sums.got) FROM (
    SELECT entity_id AS id, sum(origin != 'recipient') AS sent, sum(origin = 'recipient') AS got
    FROM parts WHERE entity_id IN chosen GROUP BY entity_id
) AS sums WHERE entity_id = sums.id;

INSERT INTO correspondence
SELECT sender.entity_id, recipient.entity_id, count(*),
    min(date) FILTER (WHERE NOT stray_date), max(date) FILTER (WHERE NOT stray_date)
FROM parts AS sender JOIN parts AS recipient USING (doc_id) JOIN documents USING (doc_id)
WHERE sender.origin = 'sender' AND recipient.origin = 'recipient'
    AND (sender.entity_id IN chosen OR recipient.entity_id IN chosen)
GROUP BY 1, 2;

INSERT INTO period_counts
SELECT entity_id, period, sum(uses), count(*), 1.0 * count(*) / periods.documents
FROM visits CROSS JOIN periods USING (period) GROUP BY entity_id, period;

INSERT INTO epoch_counts
SELECT entity_id, epoch, sum(uses), count(*), 1.0 * count(*) / epochs.documents
FROM visits CROSS JOIN epochs USING (epoch) GROUP BY entity_id, epoch;
