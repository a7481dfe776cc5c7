-- Fills every table that follows from the mentions and the documents. Indexes are cheapest made after their rows.

CREATE INDEX mentions_by_entity ON mentions (entity_id);
CREATE INDEX mentions_by_document ON mentions (doc_id, start);
CREATE INDEX header_mentions_by_entity ON header_mentions (entity_id);
CREATE INDEX header_mentions_by_document ON header_mentions (doc_id, origin);
CREATE INDEX entities_by_name ON entities (name);
CREATE INDEX documents_by_date ON documents (date);

UPDATE mentions SET page = (
    SELECT page FROM pages WHERE doc_id = mentions.doc_id AND start <= mentions.start ORDER BY start DESC, page DESC
) WHERE doc_id IN (SELECT doc_id FROM pages);

-- Prominence counts the names in texts and headlines. To write or to receive a document is not to be covered by it.
CREATE TEMP TABLE uncounted AS SELECT doc_id FROM documents WHERE NOT counted;
CREATE TEMP VIEW names AS
SELECT mention_id, entity_id, doc_id, start, text, probability, counted
FROM mentions NOT INDEXED WHERE level = 'NAM' AND entity_id IS NOT NULL
UNION ALL
SELECT mention_id, entity_id, doc_id, -1, text, probability, counted AND origin = 'title'
FROM header_mentions NOT INDEXED WHERE entity_id IS NOT NULL AND text != '';

CREATE TEMP TABLE visits AS
SELECT entity_id, doc_id, sum(counted) * (doc_id NOT IN uncounted) AS uses, max(probability) >= 0.8 AS is_sure
FROM names GROUP BY entity_id, doc_id;

INSERT INTO appearances SELECT entity_id, doc_id, uses FROM visits WHERE uses;
CREATE INDEX appearances_by_document ON appearances (doc_id);

INSERT INTO aliases
SELECT entity_id, readable(text) AS alias, sum(uses), folded(readable(min(text)))
FROM (SELECT entity_id, text, sum(counted) AS uses FROM names GROUP BY entity_id, text)
GROUP BY entity_id, alias;
CREATE INDEX aliases_by_folded ON aliases (folded);

UPDATE entities SET (mentions, documents, first_date, last_date) = (sums.total, sums.seen, sums.earliest, sums.latest)
FROM (
    SELECT entity_id AS id, sum(uses) AS total, sum(uses > 0) AS seen,
        coalesce(min(day) FILTER (WHERE is_sure), min(day)) AS earliest,
        coalesce(max(day) FILTER (WHERE is_sure), max(day)) AS latest
    FROM (
        SELECT entity_id, uses, is_sure, iif(uses AND NOT stray_date, date, NULL) AS day
        FROM visits JOIN documents USING (doc_id)
    ) GROUP BY entity_id
) AS sums WHERE entity_id = sums.id;

UPDATE entities SET (descriptions, pronouns) = (
    SELECT sum(level = 'NOM' AND counted), sum(level = 'PRO' AND counted)
    FROM mentions WHERE mentions.entity_id = entities.entity_id
) WHERE entity_id IN (SELECT entity_id FROM mentions WHERE level != 'NAM');

CREATE TEMP TABLE parts AS
SELECT DISTINCT doc_id, entity_id, origin FROM header_mentions
WHERE origin != 'title' AND counted AND entity_id IS NOT NULL;

UPDATE entities SET (authored, received) = (sums.sent, sums.got) FROM (
    SELECT entity_id AS id, sum(origin != 'recipient') AS sent, sum(origin = 'recipient') AS got
    FROM parts GROUP BY entity_id
) AS sums WHERE entity_id = sums.id;

INSERT INTO correspondence
SELECT sender.entity_id, recipient.entity_id, count(*),
    min(date) FILTER (WHERE NOT stray_date), max(date) FILTER (WHERE NOT stray_date)
FROM parts AS sender JOIN parts AS recipient USING (doc_id) JOIN documents USING (doc_id)
WHERE sender.origin = 'sender' AND recipient.origin = 'recipient' GROUP BY 1, 2;

INSERT INTO epochs
SELECT epoch, min(date) FILTER (WHERE NOT stray_date), max(date) FILTER (WHERE NOT stray_date), sum(counted)
FROM documents WHERE epoch IS NOT NULL GROUP BY epoch;

INSERT INTO period_counts
SELECT entity_id, period, sum(mentions), count(*), 1.0 * count(*) / periods.documents
FROM appearances JOIN documents USING (doc_id) JOIN periods USING (period) GROUP BY entity_id, period;

INSERT INTO epoch_counts
SELECT entity_id, epoch, sum(mentions), count(*), 1.0 * count(*) / epochs.documents
FROM appearances JOIN documents USING (doc_id) JOIN epochs USING (epoch) GROUP BY entity_id, epoch;

-- All pairs in a book or a directory would be quadratic, and would mean little. So in a document that names over
-- 100 entities, two are together only where they stand within 10 names of each other.
CREATE TEMP TABLE crowded AS SELECT doc_id FROM appearances GROUP BY doc_id HAVING count(*) > 100;
CREATE TEMP TABLE lineup AS
SELECT doc_id, entity_id FROM names WHERE counted AND doc_id IN crowded ORDER BY doc_id, start, mention_id;

INSERT INTO co_mentions
SELECT first_id, second_id, count(*) FROM (
    SELECT one.entity_id AS first_id, other.entity_id AS second_id
    FROM appearances AS one JOIN appearances AS other ON other.doc_id = one.doc_id AND other.entity_id > one.entity_id
    WHERE one.doc_id NOT IN crowded
    UNION ALL
    SELECT first_id, second_id FROM (
        SELECT DISTINCT one.doc_id,
            min(one.entity_id, other.entity_id) AS first_id, max(one.entity_id, other.entity_id) AS second_id
        FROM lineup AS one CROSS JOIN lineup AS other ON other.rowid BETWEEN one.rowid + 1 AND one.rowid + 10
        WHERE +other.doc_id = one.doc_id AND other.entity_id != one.entity_id
    )
) GROUP BY first_id, second_id;
CREATE INDEX co_mentions_by_second ON co_mentions (second_id, documents);
