-- +goose Up
-- Workers look for the unfinished runs of all tenants, whose kinds differ.
CREATE INDEX logs_unfinished ON logs (status, created, id) WHERE status = 'queued' OR status = 'running' OR status = 'interrupted';

-- An append leaves its head's text and account here. They are indexed many at a time,
-- and before any search or sum. A null has been dealt with, or was not given.
CREATE TABLE unindexed (
    log     INTEGER PRIMARY KEY,
    text    BLOB,
    account TEXT
);

-- place is logs.created << 10 and a count, so that log_index is in the order of a listing.
CREATE TABLE log_words (
    place INTEGER PRIMARY KEY,
    log   INTEGER NOT NULL,
    words TEXT NOT NULL,
    tags  TEXT NOT NULL
);
CREATE VIRTUAL TABLE log_index USING fts5(tokens, content = '', detail = none, columnsize = 0, tokenize = ascii);
INSERT INTO log_index (log_index, rank) VALUES ('secure-delete', 1);

CREATE TABLE text_spaces (
    n      INTEGER PRIMARY KEY,
    name   TEXT NOT NULL UNIQUE,
    texts  INTEGER NOT NULL,
    length INTEGER NOT NULL
);
CREATE TABLE texts (
    number INTEGER PRIMARY KEY,
    space  INTEGER NOT NULL,
    key    TEXT NOT NULL,
    value  BLOB,
    text   BLOB,
    UNIQUE (space, key)
);
CREATE VIRTUAL TABLE text_index USING fts5(tokens, content = '', detail = none, columnsize = 0, tokenize = ascii);
INSERT INTO text_index (text_index, rank) VALUES ('secure-delete', 1);

CREATE TABLE accounts (
    key     TEXT PRIMARY KEY,
    tenant  TEXT NOT NULL,
    account TEXT NOT NULL
) WITHOUT ROWID;

-- day counts from 1970. Every line is summed under the label '', and under each of its own.
-- sums has the fields of journal.Sums as varints, which Go adds up much faster than SQLite does columns.
CREATE TABLE usage (
    label  TEXT NOT NULL,
    day    INTEGER NOT NULL,
    tenant TEXT NOT NULL,
    value  TEXT NOT NULL,
    agent  TEXT NOT NULL,
    model  TEXT NOT NULL,
    sums   BLOB NOT NULL,
    PRIMARY KEY (label, day, tenant, value, agent, model)
) WITHOUT ROWID;

-- The runs that are here already have yet to be indexed: see synth.Reindex.
INSERT INTO kv SELECT 'synth/upgrade', 'unindexed', x'' WHERE EXISTS (SELECT 1 FROM logs);

PRAGMA user_version = 2;
