-- Version 1 left deleted data in its free pages. Using each page and freeing it again overwrites that.
CREATE TABLE filler (zeros BLOB);
WITH RECURSIVE pages (remaining) AS (
  SELECT freelist_count FROM pragma_freelist_count
  UNION ALL SELECT remaining - 1 FROM pages WHERE remaining > 0)
INSERT INTO filler SELECT zeroblob(page_size - 100) FROM pages, pragma_page_size;
DROP TABLE filler;

DROP INDEX assets_by_wake;
DROP INDEX assets_by_eviction;
DROP INDEX documents_by_eviction;
DROP INDEX messages_by_group;
DROP INDEX messages_by_lane;
ALTER TABLE stream RENAME TO old_stream;
ALTER TABLE outboxes RENAME TO old_outboxes;
ALTER TABLE assets RENAME TO old_assets;
ALTER TABLE blob_chunks RENAME TO old_blob_chunks;
ALTER TABLE messages RENAME TO old_messages;
