DROP INDEX messages_by_group;
DROP INDEX messages_by_lane;
ALTER TABLE messages DROP COLUMN ready_at;
CREATE INDEX messages_by_lane ON messages (lane);
