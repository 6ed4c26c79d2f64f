-- A teaching is one line of lessons, and what is owned and shared. No lesson is ever changed.
CREATE TABLE teachings (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    shared INTEGER NOT NULL DEFAULT 0
);
-- A lesson has the judgements of its teaching up to its own `step`. `query` is JSON: the concept without a lesson.
CREATE TABLE lessons (
    id TEXT PRIMARY KEY,
    teaching TEXT NOT NULL REFERENCES teachings ON DELETE CASCADE,
    step INTEGER NOT NULL,
    created TEXT NOT NULL,
    query TEXT NOT NULL,
    meaning TEXT NOT NULL,
    UNIQUE (teaching, step)
);
-- `verdict` is yes, no or unsure, or NULL where a judgement was taken back.
CREATE TABLE lesson_judgements (
    teaching TEXT NOT NULL REFERENCES teachings ON DELETE CASCADE,
    step INTEGER NOT NULL,
    build TEXT NOT NULL,
    page TEXT NOT NULL,
    seal INTEGER NOT NULL,
    verdict TEXT
);
CREATE INDEX lesson_judgements_by_teaching ON lesson_judgements (teaching, step);
