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
    private final AnswerGate answers;
    private final SqliteLog log;
    private volatile Function<String, Duration> pushBack = owner -> Duration.ZERO;

    SqliteStream(Database database, AnswerGate answers, SqliteLog log) {
        this.database = database;
        this.answers = answers;
        this.log = log;
    }

    @Override
    public List<Entry> append(List<Entry> entries) {
        database.write(insertion(entries));
        return List.of();
    }

    @Override
    public List<Entry> appendBeforeAnswer(List<Entry> entries) {
        answers.writeBeforeAnswer(insertion(entries));
        return List.of();
    }

    private Sql.Work<Integer> insertion(List<Entry> entries) {
        Map<String, List<Payload>> byOwner = new LinkedHashMap<>();
        for (Entry entry : entries) {
            byOwner.computeIfAbsent(entry.key().owner(), owner -> new ArrayList<>())
                    .add(entry.payload());
        }
        return sql -> log.insert(sql, byOwner);
    }

    @Override
    public Duration pushBack(String owner) {
        return pushBack.apply(owner);
    }

    void pushBackBy(Function<String, Duration> waitOfOwner) {
        pushBack = waitOfOwner;
    }
}
