-- Only the first message of a group has a ready_at.
CREATE TABLE messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  lane TEXT NOT NULL,
  group_id TEXT NOT NULL,
  ready_at INTEGER,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX messages_by_group ON messages (group_id);
CREATE INDEX messages_by_lane ON messages (lane, ready_at) WHERE ready_at IS NOT NULL;
