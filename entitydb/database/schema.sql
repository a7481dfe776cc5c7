CREATE TABLE metadata (
    key TEXT PRIMARY KEY,           -- next_id, period or diagnostics
    value TEXT NOT NULL             -- JSON
);

CREATE TABLE fields (
    position INTEGER PRIMARY KEY,
    name TEXT NOT NULL,             -- as in the prototypes
    heading TEXT NOT NULL UNIQUE    -- the column of entities that holds it
);

CREATE TABLE entities (
    entity_id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    mentions INTEGER NOT NULL DEFAULT 0,      -- names only
    documents INTEGER NOT NULL DEFAULT 0,     -- documents with one of those names
    /* fields */
    descriptions INTEGER NOT NULL DEFAULT 0,  -- 0 unless the run tracked mentions
    pronouns INTEGER NOT NULL DEFAULT 0,      -- likewise
    first_date TEXT,
    last_date TEXT,
    position INTEGER NOT NULL                 -- the row's place in the fitted table
);

CREATE TABLE periods (              -- the calendar periods that have a document
    period TEXT PRIMARY KEY,        -- 2008, 2008-Q1, 2008-03, 2008-W11 or 2008-03-14
    first_date TEXT NOT NULL,
    last_date TEXT NOT NULL,
    documents INTEGER NOT NULL
);

CREATE TABLE epochs (               -- the stretches of time that the model used
    epoch INTEGER PRIMARY KEY,
    first_date TEXT,
    last_date TEXT,
    documents INTEGER NOT NULL
);

CREATE TABLE documents (
    doc_id TEXT PRIMARY KEY,
    date TEXT,
    source TEXT,
    title TEXT,
    period TEXT REFERENCES periods (period),
    epoch INTEGER REFERENCES epochs (epoch)
);

CREATE TABLE mentions (
    mention_id INTEGER PRIMARY KEY,
    doc_id TEXT NOT NULL REFERENCES documents (doc_id),
    start INTEGER NOT NULL,                               -- in characters, from 0
    "end" INTEGER NOT NULL,                               -- one past the last character
    text TEXT NOT NULL,
    entity_id INTEGER REFERENCES entities (entity_id),    -- NULL: nobody
    probability REAL NOT NULL,
    runner_up INTEGER REFERENCES entities (entity_id),
    level TEXT NOT NULL,                                  -- NAM name, NOM description, PRO pronoun
    date TEXT,
    epoch INTEGER,
    pruned TEXT NOT NULL                                  -- why it did not shape the table, or ''
);

CREATE TABLE snippets (             -- empty when the table was fitted without the texts
    mention_id INTEGER PRIMARY KEY REFERENCES mentions (mention_id),
    snippet TEXT NOT NULL,
    mark_start INTEGER NOT NULL,    -- where the mention lies in the snippet, as start and end do
    mark_end INTEGER NOT NULL
);

CREATE TABLE aliases (
    entity_id INTEGER NOT NULL REFERENCES entities (entity_id),
    alias TEXT NOT NULL,            -- as written, with each run of white space made one space
    mentions INTEGER NOT NULL,
    folded TEXT NOT NULL,           -- without case, accents or punctuation
    PRIMARY KEY (entity_id, alias)
) WITHOUT ROWID;

CREATE TABLE appearances (          -- who is named in which document
    entity_id INTEGER NOT NULL REFERENCES entities (entity_id),
    doc_id TEXT NOT NULL REFERENCES documents (doc_id),
    mentions INTEGER NOT NULL,
    PRIMARY KEY (entity_id, doc_id)
) WITHOUT ROWID;

CREATE TABLE period_counts (        -- no row where the counts are 0
    entity_id INTEGER NOT NULL REFERENCES entities (entity_id),
    period TEXT NOT NULL REFERENCES periods (period),
    mentions INTEGER NOT NULL,
    documents INTEGER NOT NULL,
    share REAL NOT NULL,            -- prominence: documents over the period's documents
    PRIMARY KEY (entity_id, period)
) WITHOUT ROWID;

CREATE TABLE epoch_counts (
    entity_id INTEGER NOT NULL REFERENCES entities (entity_id),
    epoch INTEGER NOT NULL REFERENCES epochs (epoch),
    mentions INTEGER NOT NULL,
    documents INTEGER NOT NULL,
    share REAL NOT NULL,
    PRIMARY KEY (entity_id, epoch)
) WITHOUT ROWID;

CREATE TABLE co_mentions (          -- each pair once, the lower id first
    first_id INTEGER NOT NULL REFERENCES entities (entity_id),
    second_id INTEGER NOT NULL REFERENCES entities (entity_id),
    documents INTEGER NOT NULL,
    PRIMARY KEY (first_id, second_id)
) WITHOUT ROWID;

CREATE TABLE possible_matches (     -- rows that may be one entity
    match_id INTEGER PRIMARY KEY,
    first_id INTEGER NOT NULL REFERENCES entities (entity_id),
    second_id INTEGER NOT NULL REFERENCES entities (entity_id),
    probability REAL NOT NULL
);

-- A field may have any name, so a query that joins entities names the table of each other column.

CREATE VIEW prominence AS
SELECT entity_id, name, periods.period, periods.first_date AS period_start, counts.mentions, counts.documents,
    periods.documents AS period_documents, counts.share
FROM period_counts AS counts JOIN periods USING (period) JOIN entities USING (entity_id);

CREATE VIEW source_counts AS
SELECT entity_id, source, sum(mentions) AS mentions, count(*) AS documents
FROM appearances JOIN documents USING (doc_id) WHERE source IS NOT NULL GROUP BY entity_id, source;

CREATE VIEW concordance AS
SELECT mentions.mention_id, entity_id, name, mentions.text, mentions.level, mentions.probability, snippets.snippet,
    documents.doc_id, documents.date, documents.source, documents.title
FROM mentions JOIN documents USING (doc_id) LEFT JOIN snippets USING (mention_id) LEFT JOIN entities USING (entity_id);
