package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.port.Payload;
import dev.fenceline.service.port.RecordStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The stream of records, as one log. An append is stored whole, or throws. */
final class SqliteStream implements RecordStream {
    private final Database database;
    private final SqliteLog log;
    private volatile Function<String, Duration> pushBack = owner -> Duration.ZERO;

    SqliteStream(Database database, SqliteLog log) {
        this.database = database;
        this.log = log;
    }

    @Override
    public List<Entry> append(List<Entry> entries) {
        Map<String, List<Payload>> byOwner = new LinkedHashMap<>();
        for (Entry entry : entries) {
            byOwner.computeIfAbsent(entry.key().owner(), owner -> new ArrayList<>())
                    .add(entry.payload());
        }
        if (!byOwner.isEmpty()) {
            database.write(sql -> log.insert(sql, byOwner));
        }
        return List.of();
    }

    @Override
    public Duration pushBack(String owner) {
        return pushBack.apply(owner);
    }

    void pushBackBy(Function<String, Duration> waitOfOwner) {
        pushBack = waitOfOwner;
    }
}
