-- One of these for each table of the service. A row is stored once, in its key's place, and has no index.
-- PackedSort gives the form of its sort key. Its value is a BLOB, or the id of one in large_values.
CREATE TABLE {table} (
  part TEXT NOT NULL,
  sort BLOB NOT NULL,
  version INTEGER NOT NULL,
  evict_at INTEGER NOT NULL,
  value ANY NOT NULL,
  PRIMARY KEY (part, sort)
) STRICT, WITHOUT ROWID;
