-- A row of a log mixed owners. It keeps its id and its entries' places, which assets remember, under no owner.
INSERT INTO sqlite_sequence SELECT substr(name, 5), seq FROM sqlite_sequence WHERE name GLOB 'old_*';
INSERT INTO stream SELECT id, '', entries FROM old_stream;
INSERT INTO outboxes SELECT id, '', entries FROM old_outboxes;
INSERT INTO assets SELECT * FROM old_assets;
INSERT INTO blob_chunks SELECT * FROM old_blob_chunks;
INSERT INTO messages SELECT id, lane, group_id, body FROM old_messages;

DROP TABLE old_stream;
DROP TABLE old_outboxes;
DROP TABLE old_assets;
DROP TABLE old_blob_chunks;
DROP TABLE old_messages;
DROP TABLE documents;
