package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.port.RecordStream;
import java.util.List;

/** The stream of records, as one log. An append is stored whole, or throws. */
final class SqliteStream implements RecordStream {
    private final Database database;
    private final SqliteLog log;

    SqliteStream(Database database, SqliteLog log) {
        this.database = database;
        this.log = log;
    }

    @Override
    public List<Entry> append(List<Entry> entries) {
        if (!entries.isEmpty()) {
            List<byte[]> data = entries.stream().map(Entry::data).toList();
            database.write(sql -> log.insert(sql, data));
            log.announce();
        }
        return List.of();
    }
}
