-- Whether a page answers a question. `owner` is the account's name, or '' in a personal portal.
CREATE TABLE judgements (
    owner TEXT NOT NULL,
    question TEXT NOT NULL,
    page TEXT NOT NULL,
    relevant INTEGER NOT NULL,
    PRIMARY KEY (owner, question, page)
);
