-- Format 1. docs/format.md explains every column. A released migration is never edited.

-- One row for each table that queries may use.
CREATE TABLE catalogue (
    id        INTEGER PRIMARY KEY,
    ruleset   TEXT NOT NULL,
    kind      TEXT NOT NULL,
    scope     TEXT NOT NULL,
    reach     TEXT NOT NULL,
    extent    INTEGER NOT NULL,
    entries   INTEGER NOT NULL,
    preperiod INTEGER,
    period    INTEGER,
    saltus    INTEGER,
    codec     INTEGER NOT NULL,
    digest    TEXT NOT NULL,
    builder   TEXT NOT NULL,
    checksum  TEXT NOT NULL
) STRICT;

-- Unfinished tables. Queries ignore them, and deleting one loses only time.
CREATE TABLE checkpoints (
    id      INTEGER PRIMARY KEY,
    ruleset TEXT NOT NULL,
    kind    TEXT NOT NULL,
    scope   TEXT NOT NULL
) STRICT;

-- The entries of a table from index `start` up to, but not including, `stop`.
CREATE TABLE blocks (
    table_id INTEGER NOT NULL,
    start    INTEGER NOT NULL,
    stop     INTEGER NOT NULL,
    checksum BLOB NOT NULL,
    payload  BLOB NOT NULL
) STRICT;

CREATE UNIQUE INDEX blocks_by_start ON blocks (table_id, start);
