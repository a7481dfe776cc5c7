-- What the texts and the user's roster say of people. `summarise_people` adds it up in `entities`.

CREATE TABLE evidence (             -- it goes with a name, and so follows that name through any correction
    mention_id INTEGER NOT NULL,
    kind TEXT NOT NULL,             -- role, quotation, or a cue to gender: title, pronoun, verb, description, given or lone name
    value TEXT NOT NULL,            -- the role, the words or the gender
    weight REAL NOT NULL,           -- of a cue, its log likelihood ratio
    noun TEXT NOT NULL,             -- of a role, its head in the dictionary form
    organisation TEXT NOT NULL
);

CREATE TABLE roster (               -- everyone listed. The roster's own columns come last.
    roster_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    entity_id INTEGER REFERENCES entities (entity_id),  -- NULL: never named
    probability REAL,                                   -- that the row is this person
    mentions INTEGER NOT NULL,
    documents INTEGER NOT NULL,
    quotations INTEGER NOT NULL,
    gender TEXT
);

CREATE VIEW roles AS
SELECT entity_id, evidence.value AS role, nullif(organisation, '') AS organisation, mentions.date, doc_id, mention_id,
    snippet AS passage
FROM evidence JOIN mentions USING (mention_id) LEFT JOIN snippets USING (mention_id)
WHERE kind = 'role' AND entity_id IS NOT NULL;

CREATE VIEW quotations AS
SELECT entity_id, evidence.value AS words, mentions.date, doc_id, mention_id, counted
FROM evidence JOIN mentions USING (mention_id) WHERE kind = 'quotation' AND entity_id IS NOT NULL;
