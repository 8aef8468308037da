-- Times are epoch milliseconds, and 9223372036854775807 means never. The service owns the format of every BLOB.

-- The two logs. A row holds several entries of one owner, each after its length in four bytes.
-- AUTOINCREMENT keeps ids rising when a log is emptied: assets remember their place in the stream.
CREATE TABLE stream (id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, entries BLOB NOT NULL) STRICT;
CREATE TABLE outboxes (id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, entries BLOB NOT NULL) STRICT;

CREATE TABLE assets (
  owner TEXT NOT NULL,
  asset TEXT NOT NULL,
  version INTEGER NOT NULL,
  wake_at INTEGER NOT NULL,
  evict_at INTEGER NOT NULL,
  state BLOB NOT NULL,
  UNIQUE (owner, asset)
) STRICT;
CREATE INDEX assets_by_wake ON assets (wake_at, owner, asset) WHERE wake_at <> 9223372036854775807;
CREATE INDEX assets_by_eviction ON assets (evict_at) WHERE evict_at <> 9223372036854775807;

-- The values that are too large to lie beside their keys in the tables of rows.sql.
CREATE TABLE large_values (id INTEGER PRIMARY KEY, value BLOB NOT NULL) STRICT;

CREATE TABLE blob_chunks (
  name TEXT NOT NULL,
  number INTEGER NOT NULL,
  data BLOB NOT NULL,
  UNIQUE (name, number)
) STRICT;

-- When the server was not running. The last row's until_at is never, and its from_at is the server's last sign of life.
CREATE TABLE outages (from_at INTEGER NOT NULL, until_at INTEGER NOT NULL) STRICT;

-- Erasures whose bytes may still be in the files, with the last id that each log had given out by then.
CREATE TABLE overwrites (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  stream_id INTEGER NOT NULL,
  outbox_id INTEGER NOT NULL
) STRICT;
