-- AUTOINCREMENT keeps ids rising when the queue is emptied: the scheduler remembers its place in each lane.
CREATE TABLE messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  lane TEXT NOT NULL,
  group_id TEXT NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX messages_by_lane ON messages (lane);
