-- Fills every table that follows from the mentions and the documents. Indexes are cheapest made after their rows.

CREATE INDEX mentions_by_entity ON mentions (entity_id);
CREATE INDEX mentions_by_document ON mentions (doc_id, start);
CREATE INDEX entities_by_name ON entities (name);
CREATE INDEX documents_by_date ON documents (date);

CREATE TEMP VIEW names AS SELECT * FROM mentions NOT INDEXED WHERE level = 'NAM' AND entity_id IS NOT NULL;

INSERT INTO appearances SELECT entity_id, doc_id, count(*) FROM names GROUP BY entity_id, doc_id;
CREATE INDEX appearances_by_document ON appearances (doc_id);

INSERT INTO aliases
SELECT entity_id, single_spaced(text) AS alias, sum(uses), folded(min(text))
FROM (SELECT entity_id, text, count(*) AS uses FROM names GROUP BY entity_id, text)
GROUP BY entity_id, alias;
CREATE INDEX aliases_by_folded ON aliases (folded);

UPDATE entities SET (mentions, documents, first_date, last_date) = (
    SELECT coalesce(sum(appearances.mentions), 0), count(*), min(date), max(date)
    FROM appearances JOIN documents USING (doc_id) WHERE appearances.entity_id = entities.entity_id
);

UPDATE entities SET (descriptions, pronouns) = (
    SELECT sum(level = 'NOM'), sum(level = 'PRO') FROM mentions WHERE mentions.entity_id = entities.entity_id
) WHERE entity_id IN (SELECT entity_id FROM mentions WHERE level != 'NAM');

INSERT INTO epochs
SELECT epoch, min(date), max(date), count(*) FROM documents WHERE epoch IS NOT NULL GROUP BY epoch;

INSERT INTO period_counts
SELECT entity_id, period, sum(mentions), count(*), 1.0 * count(*) / periods.documents
FROM appearances JOIN documents USING (doc_id) JOIN periods USING (period) GROUP BY entity_id, period;

INSERT INTO epoch_counts
SELECT entity_id, epoch, sum(mentions), count(*), 1.0 * count(*) / epochs.documents
FROM appearances JOIN documents USING (doc_id) JOIN epochs USING (epoch) GROUP BY entity_id, epoch;

-- All pairs in a book or a directory would be quadratic, and would mean little. So in a document that names over
-- 100 entities, two are together only where they stand within 10 names of each other.
CREATE TEMP TABLE crowded AS SELECT doc_id FROM appearances GROUP BY doc_id HAVING count(*) > 100;
CREATE TEMP TABLE sequence AS
SELECT doc_id, entity_id FROM names WHERE doc_id IN crowded ORDER BY doc_id, start, mention_id;

INSERT INTO co_mentions
SELECT first_id, second_id, count(*) FROM (
    SELECT one.entity_id AS first_id, other.entity_id AS second_id
    FROM appearances AS one JOIN appearances AS other ON other.doc_id = one.doc_id AND other.entity_id > one.entity_id
    WHERE one.doc_id NOT IN crowded
    UNION ALL
    SELECT first_id, second_id FROM (
        SELECT DISTINCT one.doc_id,
            min(one.entity_id, other.entity_id) AS first_id, max(one.entity_id, other.entity_id) AS second_id
        FROM sequence AS one CROSS JOIN sequence AS other ON other.rowid BETWEEN one.rowid + 1 AND one.rowid + 10
        WHERE +other.doc_id = one.doc_id AND other.entity_id != one.entity_id
    )
) GROUP BY first_id, second_id;
CREATE INDEX co_mentions_by_second ON co_mentions (second_id, documents);
