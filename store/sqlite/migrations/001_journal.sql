-- +goose Up
-- Times are microseconds since 1970.
CREATE TABLE logs (
    n       INTEGER PRIMARY KEY,
    id      TEXT NOT NULL UNIQUE,
    kind    TEXT NOT NULL,
    name    TEXT NOT NULL,
    status  TEXT NOT NULL,
    labels  TEXT NOT NULL,
    wake    INTEGER,
    created INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    seq     INTEGER NOT NULL,
    summary BLOB
);
CREATE INDEX logs_by_status ON logs (kind, status, created, id);
CREATE INDEX logs_by_name ON logs (kind, name, status, created, id);
CREATE INDEX logs_by_wake ON logs (wake) WHERE wake IS NOT NULL;

CREATE TABLE labels (
    key     TEXT NOT NULL,
    value   TEXT NOT NULL,
    created INTEGER NOT NULL,
    id      TEXT NOT NULL,
    PRIMARY KEY (key, value, created, id)
) WITHOUT ROWID;

-- place is logs.n << 32 | seq: a log's records lie together, with no index to write.
CREATE TABLE records (
    place INTEGER PRIMARY KEY,
    time  INTEGER NOT NULL,
    kind  TEXT NOT NULL,
    step  TEXT NOT NULL,
    data  BLOB
);

CREATE TABLE claims (
    id    TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    token INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE posts (
    n    INTEGER PRIMARY KEY AUTOINCREMENT,
    id   TEXT NOT NULL,
    key  TEXT NOT NULL,
    data BLOB,
    UNIQUE (id, key)
);

CREATE TABLE kv (
    space TEXT NOT NULL,
    key   TEXT NOT NULL,
    value BLOB,
    PRIMARY KEY (space, key)
);

-- SQLite syncs only a commit that changes a page; counting here makes sure of one.
CREATE TABLE syncs (n INTEGER NOT NULL);
INSERT INTO syncs VALUES (0);

PRAGMA application_id = 1398361672;
PRAGMA user_version = 1;
