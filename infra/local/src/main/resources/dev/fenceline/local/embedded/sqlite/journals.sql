-- Changes of rows and of assets that are committed, but not yet in their tables. Each entry holds several.
CREATE TABLE row_journal (id INTEGER PRIMARY KEY, changes BLOB NOT NULL) STRICT;
CREATE TABLE asset_journal (id INTEGER PRIMARY KEY, changes BLOB NOT NULL) STRICT;
