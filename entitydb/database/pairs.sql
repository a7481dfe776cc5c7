-- Adds to `co_mentions`, times `sign`, the pairs of the documents in `paired`.
-- All pairs in a book or a directory would be quadratic, and would mean little. So in a document that names over
-- 100 entities, two are together only where they stand within 10 names of each other.

CREATE TEMP TABLE crowded AS SELECT doc_id FROM appearances WHERE doc_id IN paired GROUP BY doc_id HAVING count(*) > 100;
CREATE TEMP TABLE lineup AS
SELECT doc_id, entity_id FROM (
    SELECT mention_id, entity_id, doc_id, start, counted FROM mentions WHERE doc_id IN crowded AND level = 'NAM'
    UNION ALL
    SELECT mention_id, entity_id, doc_id, -1, counted FROM header_mentions
    WHERE doc_id IN crowded AND origin = 'title' AND text != ''
) WHERE counted AND +entity_id IS NOT NULL ORDER BY doc_id, start, mention_id;

INSERT INTO co_mentions
SELECT first_id, second_id, {sign} * count(*) FROM (
    SELECT one.entity_id AS first_id, other.entity_id AS second_id
    FROM paired CROSS JOIN appearances AS one USING (doc_id)
    CROSS JOIN appearances AS other ON other.doc_id = one.doc_id AND other.entity_id > one.entity_id
    WHERE paired.doc_id NOT IN crowded
    UNION ALL
    SELECT first_id, second_id FROM (
        SELECT DISTINCT one.doc_id,
            min(one.entity_id, other.entity_id) AS first_id, max(one.entity_id, other.entity_id) AS second_id
        FROM lineup AS one CROSS JOIN lineup AS other ON other.rowid BETWEEN one.rowid + 1 AND one.rowid + 10
        WHERE +other.doc_id = one.doc_id AND other.entity_id != one.entity_id
    )
) GROUP BY first_id, second_id
ON CONFLICT DO UPDATE SET documents = documents + excluded.documents;
CREATE INDEX IF NOT EXISTS co_mentions_by_second ON co_mentions (second_id, documents);

DROP TABLE crowded;
DROP TABLE lineup;
