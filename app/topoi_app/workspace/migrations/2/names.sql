-- People's corrections of names, which apply in this order to every build. No row is deleted.
CREATE TABLE name_corrections (
    id INTEGER PRIMARY KEY,
    -- With its kind: place:Cöln.
    name TEXT NOT NULL,
    -- What it counts as. Without one it is struck.
    counts_as TEXT,
    owner TEXT NOT NULL,
    shared INTEGER NOT NULL,
    created TEXT NOT NULL,
    -- The row that this one, a copy of it, takes back.
    undoes INTEGER REFERENCES name_corrections (id)
);
