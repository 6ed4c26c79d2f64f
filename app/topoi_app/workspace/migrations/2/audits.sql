-- `record` is the audit in JSON, without its verdicts. `question` is the key of its question.
CREATE TABLE audits (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    shared INTEGER NOT NULL DEFAULT 0,
    question TEXT NOT NULL,
    record TEXT NOT NULL
);
-- `place` is that of the page among those drawn. `owner` judged it. Only the audit's owner has a first reading.
CREATE TABLE audit_verdicts (
    audit TEXT NOT NULL REFERENCES audits ON DELETE CASCADE,
    owner TEXT NOT NULL,
    second INTEGER NOT NULL,
    place INTEGER NOT NULL,
    -- yes, no or unsure.
    verdict TEXT NOT NULL,
    PRIMARY KEY (audit, owner, second, place)
);
