package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.port.DeliveryQueue;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The delivery queue: each lane's messages in the order of their ids. It does not record what is in flight or waiting,
 * so after a crash all is ready at once. It drops no repeats, since the sender skips a finished delivery.
 */
public final class SqliteQueue implements DeliveryQueue {
    private static final String SELECT = "SELECT id, group_id, body FROM messages WHERE ";

    private static final int ADDED_AT_ONCE = 8;

    /** A failure rolls the whole transaction back anyway, and saying so spares SQLite a copy of each page. */
    private static final String ADD_ONE = "INSERT OR FAIL INTO messages (lane, group_id, body) VALUES (?, ?, ?)";

    private static final String ADD_MANY = ADD_ONE + ", (?, ?, ?)".repeat(ADDED_AT_ONCE - 1);

    /** A message as it is stored. */
    public record Queued(long id, String group, String body) {}

    private final Database database;
    private volatile Consumer<String> listener = lane -> {};

    SqliteQueue(Database database) {
        this.database = database;
    }

    /** Tells the listener of each lane to which this process has added a message. */
    public void onEnqueue(Consumer<String> listener) {
        this.listener = listener;
    }

    @Override
    public void enqueue(List<Message> messages) {
        if (messages.isEmpty()) {
            return;
        }
        database.write(sql -> {
            for (int from = 0, count; from < messages.size(); from += count) {
                count = messages.size() - from < ADDED_AT_ONCE ? 1 : ADDED_AT_ONCE;
                List<Object> values = new ArrayList<>();
                for (Message message : messages.subList(from, from + count)) {
                    Collections.addAll(values, message.lane(), message.group(), message.body());
                }
                sql.update(count == 1 ? ADD_ONE : ADD_MANY, values.toArray());
            }
            return messages.size();
        });
        messages.stream().map(Message::lane).distinct().forEach(listener);
    }

    /**
     * Gives other bodies to some of the messages that are there now. One that the scheduler has read already is handed
     * out as it was.
     *
     * @param rewritten gives bodies by position
     */
    public void rewrite(UnaryOperator<List<String>> rewritten) {
        long lastId = database.readOnce(sql -> sql.number("SELECT max(id) FROM messages"));
        for (List<Queued> page = between(0, lastId);
                !page.isEmpty();
                page = between(page.get(page.size() - 1).id, lastId)) {
            replaceBodies(page, rewritten.apply(page.stream().map(Queued::body).toList()));
        }
    }

    /** The lanes that have messages. It costs one index seek for each, however long they are. */
    public List<String> lanes() {
        return database.read(sql -> sql.list("""
                WITH RECURSIVE lanes (name) AS (
                  SELECT min(lane) FROM messages
                  UNION ALL
                  SELECT (SELECT min(lane) FROM messages WHERE lane > name) FROM lanes WHERE name IS NOT NULL)
                SELECT name FROM lanes WHERE name IS NOT NULL""", row -> row.getString(1)));
    }

    /** The lane's next messages. */
    public List<Queued> after(String lane, long id, int limit) {
        return database.lookUp(sql ->
                sql.list(SELECT + "lane = ? AND id > ? ORDER BY id LIMIT ?", SqliteQueue::queued, lane, id, limit));
    }

    /** The group's first message in a stretch of the lane that has one, with both ends included. It reads the stretch up to there. */
    public Queued firstOf(String group, String lane, long fromId, long toId) {
        return database.readOnce(sql -> sql.one(
                        SELECT + "lane = ? AND id BETWEEN ? AND ? AND group_id = ? ORDER BY id LIMIT 1",
                        SqliteQueue::queued,
                        lane,
                        fromId,
                        toId,
                        group))
                .orElseThrow();
    }

    /** What it returns waits until all that could be read by now is on disk, so that no power cut takes back what is sent. */
    public Runnable markForDisk() {
        return database.markForDisk();
    }

    public void remove(List<Long> ids) {
        if (!ids.isEmpty()) {
            String array = ids.toString();
            database.write(
                    sql -> sql.update("DELETE FROM messages WHERE id IN (SELECT value FROM json_each(?))", array));
        }
    }

    /** The sweep runs each second here, and a release must take effect within five. */
    @Override
    public long longestHoldMillis() {
        return 0;
    }

    private void replaceBodies(List<Queued> messages, List<String> bodies) {
        List<Integer> changed = IntStream.range(0, messages.size())
                .filter(i -> !bodies.get(i).equals(messages.get(i).body))
                .boxed()
                .toList();
        if (!changed.isEmpty()) {
            database.write(sql -> {
                for (int i : changed) {
                    sql.update("UPDATE messages SET body = ? WHERE id = ?", bodies.get(i), messages.get(i).id);
                }
                return changed.size();
            });
        }
    }

    private List<Queued> between(long afterId, long lastId) {
        return database.readOnce(sql ->
                sql.list(SELECT + "id > ? AND id <= ? ORDER BY id LIMIT 1000", SqliteQueue::queued, afterId, lastId));
    }

    private static Queued queued(ResultSet row) throws SQLException {
        return new Queued(row.getLong(1), row.getString(2), row.getString(3));
    }
}
