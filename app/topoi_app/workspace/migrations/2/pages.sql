-- A page id means something only with its `build`. `seal` stands for the page's text and description, and finds it
-- in a project that never had that build. Rows of version 1 have neither until `workspace/pages.py` ties them.
ALTER TABLE bookmarks RENAME TO old_bookmarks;
CREATE TABLE bookmarks (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    shared INTEGER NOT NULL DEFAULT 0,
    build TEXT NOT NULL DEFAULT '',
    page TEXT NOT NULL,
    seal INTEGER NOT NULL DEFAULT 0,
    note TEXT NOT NULL,
    -- Describes the page in JSON, so that it can still be cited if it leaves the corpus.
    reference TEXT NOT NULL,
    UNIQUE (build, page, owner)
);
INSERT INTO bookmarks (id, owner, shared, page, note, reference)
    SELECT id, owner, shared, page, note, reference FROM old_bookmarks ORDER BY rowid;
DROP TABLE old_bookmarks;

ALTER TABLE judgements RENAME TO old_judgements;
CREATE TABLE judgements (
    owner TEXT NOT NULL,
    question TEXT NOT NULL,
    build TEXT NOT NULL DEFAULT '',
    page TEXT NOT NULL,
    seal INTEGER NOT NULL DEFAULT 0,
    -- yes, no or unsure.
    verdict TEXT NOT NULL,
    -- The question in full when this was judged, with its topics and switches.
    asked TEXT NOT NULL,
    PRIMARY KEY (owner, question, build, page)
);
INSERT INTO judgements (owner, question, page, verdict, asked)
    SELECT owner, question, page, CASE WHEN relevant THEN 'yes' ELSE 'no' END, asked FROM old_judgements ORDER BY rowid;
DROP TABLE old_judgements;
