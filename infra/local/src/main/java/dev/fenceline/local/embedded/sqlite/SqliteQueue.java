package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.ServiceClock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * The delivery queue, which shows only the first message of each group. It does not record what is in flight, so after
 * a crash that is ready at once. It drops no repeats, since the sender skips a finished delivery.
 */
public final class SqliteQueue implements DeliveryQueue {
    /** The first message of its group. */
    public record Head(long id, String lane, String group, long readyAtMillis, String body) {}

    /** @param awaitDisk to be run before any of them is acted on, so that no power cut can take back what was sent */
    public record Heads(List<Head> all, Runnable awaitDisk) {}

    private record Follower(long id, String lane) {}

    private final Database database;
    private final ServiceClock clock;
    private volatile Consumer<String> listener = lane -> {};

    SqliteQueue(Database database, ServiceClock clock) {
        this.database = database;
        this.clock = clock;
    }

    /** Tells the listener of each lane in which this process has made a message ready. */
    public void onEnqueue(Consumer<String> listener) {
        this.listener = listener;
    }

    @Override
    public void enqueue(List<Message> messages) {
        if (messages.isEmpty()) {
            return;
        }
        long nowMillis = clock.nowMillis();
        database.write(sql -> {
            for (Message message : messages) {
                sql.update("""
                        INSERT INTO messages (lane, group_id, ready_at, body)
                        VALUES (?1, ?2, iif(EXISTS (SELECT 1 FROM messages WHERE group_id = ?2), NULL, ?3), ?4)""", message.lane(), message.group(), nowMillis, message.body());
            }
            return messages.size();
        });
        messages.stream().map(Message::lane).distinct().forEach(listener);
    }

    /** The lanes that have messages. It costs one index seek for each, however long they are. */
    public List<String> lanes() {
        return database.read(sql -> sql.list("""
                WITH RECURSIVE lanes (name) AS (
                  SELECT min(lane) FROM messages WHERE ready_at IS NOT NULL
                  UNION ALL
                  SELECT (SELECT min(lane) FROM messages WHERE ready_at IS NOT NULL AND lane > name)
                  FROM lanes WHERE name IS NOT NULL)
                SELECT name FROM lanes WHERE name IS NOT NULL""", row -> row.getString(1)));
    }

    /** The lane's first heads, in the order in which they become ready. */
    public Heads heads(String lane, int limit) {
        List<Head> found = database.readOnce(sql -> sql.list(
                """
                SELECT id, group_id, ready_at, body FROM messages
                WHERE lane = ? AND ready_at IS NOT NULL ORDER BY ready_at, id LIMIT ?""",
                row -> new Head(row.getLong(1), lane, row.getString(2), row.getLong(3), row.getString(4)),
                lane,
                limit));
        return new Heads(found, database.markForDisk());
    }

    /** Removes the message, and makes the next of its group ready. */
    public CompletableFuture<Void> remove(Head head) {
        long nowMillis = clock.nowMillis();
        CompletableFuture<Optional<String>> nextLane = database.writeSoon(sql -> {
            sql.update("DELETE FROM messages WHERE id = ?", head.id);
            Optional<Follower> next = sql.one(
                    "SELECT id, lane FROM messages WHERE group_id = ? ORDER BY id LIMIT 1",
                    row -> new Follower(row.getLong(1), row.getString(2)),
                    head.group);
            if (next.isPresent()) {
                sql.update("UPDATE messages SET ready_at = ? WHERE id = ?", nowMillis, next.get().id);
            }
            return next.map(Follower::lane);
        });
        return nextLane.thenAccept(lane -> lane.ifPresent(listener));
    }

    /**
     * Makes every group ready. The sender knows what is not yet due, and moves it to the backlog, where a release can
     * reach it. Format version 1 kept waits of hours here.
     */
    public void endWaits() {
        long nowMillis = clock.nowMillis();
        database.write(sql -> sql.update("UPDATE messages SET ready_at = ?1 WHERE ready_at > ?1", nowMillis));
    }

    /** Holds back the message, and with it its group. */
    public CompletableFuture<?> postpone(Head head, long delayMillis) {
        long readyAtMillis = clock.nowMillis() + delayMillis;
        return database.writeSoon(
                sql -> sql.update("UPDATE messages SET ready_at = ? WHERE id = ?", readyAtMillis, head.id));
    }

    /** The sweep runs each second here, and a release must take effect within five. */
    @Override
    public long longestHoldMillis() {
        return 0;
    }
}
