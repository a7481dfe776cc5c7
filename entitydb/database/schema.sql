CREATE TABLE metadata (
    key TEXT PRIMARY KEY,           -- next_id, period, entity_type, parameters, history or diagnostics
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
    mentions INTEGER NOT NULL DEFAULT 0,      -- counted names, in texts and headlines
    documents INTEGER NOT NULL DEFAULT 0,     -- documents with one of those names
    /* fields */
    descriptions INTEGER NOT NULL DEFAULT 0,  -- 0 unless the run tracked mentions
    pronouns INTEGER NOT NULL DEFAULT 0,      -- likewise
    first_date TEXT,                          -- by sure links where there are any, and never a stray date
    last_date TEXT,
    position INTEGER NOT NULL,                -- the row's place in the fitted table
    authored INTEGER NOT NULL DEFAULT 0,      -- documents as sender, byline or speaker
    received INTEGER NOT NULL DEFAULT 0,      -- documents as recipient
    person_probability REAL NOT NULL DEFAULT 1, -- that the row is a person at all
    role TEXT,
    gender TEXT,                              -- woman, man or other
    gender_probability REAL,
    gender_basis TEXT,                        -- the cues, or roster or correction. With no gender, why not.
    quotations INTEGER NOT NULL DEFAULT 0,
    roster_id TEXT                            -- the roster's own columns come last
);

CREATE TABLE periods (              -- the periods that have a document; their labels sort in order
    period TEXT PRIMARY KEY,        -- 2008, 2008-Q1, 2008-03, 2008-W11 or 2008-03-14; without dates, 07 or 010-019
    first_date TEXT,
    last_date TEXT,
    documents INTEGER NOT NULL      -- the counted ones
);

CREATE TABLE epochs (               -- the stretches of time that the model used
    epoch INTEGER PRIMARY KEY,
    first_date TEXT,
    last_date TEXT,
    documents INTEGER NOT NULL
);

CREATE TABLE documents (            -- the user's own columns come last
    doc_id TEXT PRIMARY KEY,
    date TEXT,
    source TEXT,
    title TEXT,
    period TEXT REFERENCES periods (period),
    epoch INTEGER REFERENCES epochs (epoch),
    url TEXT,
    language TEXT,
    sequence INTEGER,                           -- the number of a chapter or an episode
    copy_of TEXT REFERENCES documents (doc_id), -- the earliest document with nearly the same text
    counted INTEGER NOT NULL DEFAULT 1,         -- 0 for a copy that adds nothing to its source
    stray_date INTEGER NOT NULL DEFAULT 0       -- 1 for a date far from all the others, which is in no period
);

CREATE TABLE document_columns (
    position INTEGER PRIMARY KEY,
    name TEXT NOT NULL,             -- as in the input
    heading TEXT NOT NULL UNIQUE    -- the column of documents that holds it
);

CREATE TABLE pages (
    doc_id TEXT NOT NULL REFERENCES documents (doc_id),
    page INTEGER NOT NULL,          -- from 1
    start INTEGER NOT NULL,
    PRIMARY KEY (doc_id, start, page)
) WITHOUT ROWID;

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
    pruned TEXT NOT NULL,                                 -- why it did not shape the table, or ''
    runner_up_probability REAL NOT NULL DEFAULT 0,
    language TEXT NOT NULL DEFAULT '',
    confidence REAL NOT NULL DEFAULT 1,                   -- the probability that it is a name at all
    origin TEXT NOT NULL DEFAULT 'text',                  -- or title, sender, recipient, byline or speaker
    handle TEXT NOT NULL DEFAULT '',                      -- such as a mail address
    repeated INTEGER NOT NULL DEFAULT 0,                  -- 1 in text that an earlier document has
    counted INTEGER NOT NULL DEFAULT 1,                   -- 0 where its own source has that text already
    page INTEGER
);

-- Names in headlines, and participants. Their offsets index that field, and no id is also one of mentions.
CREATE TABLE header_mentions (/* as mentions */);

CREATE TABLE snippets (             -- empty when the table was fitted without the texts
    mention_id INTEGER PRIMARY KEY REFERENCES mentions (mention_id),
    snippet TEXT NOT NULL,
    mark_start INTEGER NOT NULL,    -- where the mention lies in the snippet, as start and end do
    mark_end INTEGER NOT NULL
);

CREATE TABLE aliases (
    entity_id INTEGER NOT NULL REFERENCES entities (entity_id),
    alias TEXT NOT NULL,            -- as written, with each run of white space made one space
    mentions INTEGER NOT NULL,      -- 0 for a name that only participants or repeats bear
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

CREATE TABLE correspondence (       -- who wrote to whom
    sender_id INTEGER NOT NULL REFERENCES entities (entity_id),
    recipient_id INTEGER NOT NULL REFERENCES entities (entity_id),
    messages INTEGER NOT NULL,
    first_date TEXT,
    last_date TEXT,
    PRIMARY KEY (sender_id, recipient_id)
) WITHOUT ROWID;

CREATE TABLE possible_matches (     -- rows that may be one entity
    match_id INTEGER PRIMARY KEY,
    first_id INTEGER NOT NULL REFERENCES entities (entity_id),
    second_id INTEGER NOT NULL REFERENCES entities (entity_id),
    probability REAL NOT NULL
);

-- A field may have any name, so a query that joins entities names the table of each other column.

CREATE VIEW all_mentions AS SELECT * FROM mentions UNION ALL SELECT * FROM header_mentions;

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
