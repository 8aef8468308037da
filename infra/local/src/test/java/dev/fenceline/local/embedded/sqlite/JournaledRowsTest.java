package dev.fenceline.local.embedded.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.testing.MemoryRows;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whenever rows are filed or the process ends, the store must answer as the plain one in memory does. */
class JournaledRowsTest extends ScratchStore {
    private static final List<String> SORTS = List.of("1", "10", "2", "a", "b", "\uffee", "\ud83d\ude9a");

    private final RowStore plain = new MemoryRows();

    @ParameterizedTest
    @CsvSource({"1,VISITS", "2,VISITS", "3,DELIVERIES", "4,DELIVERIES"})
    void answersAsAPlainStoreDoes(long seed, Table table) {
        var random = new Random(seed);
        store.stopWaitingForDisk();
        for (int step = 0; step < 1_500; step++) {
            RowStore rows = store.backend().rows();
            List<RowWrite> writes = SORTS.stream()
                    .filter(sort -> random.nextInt(4) == 0)
                    .map(sort -> anyWrite(new RowKey(table, "part", sort), random))
                    .toList();
            List<Boolean> held = plain.writeAll(writes);
            if (random.nextBoolean()) {
                assertThat(rows.writeAll(writes)).isEqualTo(held);
            } else {
                rows.applyAll(writes);
            }
            if (random.nextInt(8) == 0) {
                store.journaledRows().file();
            } else if (random.nextInt(100) == 0) {
                restart();
                store.stopWaitingForDisk();
                rows = store.backend().rows();
            }
            var range = new RowRange(table, "part", anyBound(random), anyBound(random), random.nextBoolean());
            int limit = 1 + random.nextInt(4);
            List<RowKey> keys = SORTS.stream()
                    .filter(sort -> random.nextBoolean())
                    .map(sort -> new RowKey(table, "part", sort))
                    .toList();

            assertThat(texts(rows.range(range, limit))).isEqualTo(texts(plain.range(range, limit)));
            assertThat(texts(rows.getAll(keys))).containsExactlyInAnyOrderElementsOf(texts(plain.getAll(keys)));
        }
    }

    @Test
    void manyRowsAreFiledAsAPlainStoreTakesThemAndNoLargeValueIsLeftOver() {
        var random = new Random(5);
        RowStore rows = store.backend().rows();
        var tables = new RowTables(store.database());
        RowRange all = RowRange.after(Table.VISITS, "part", null);
        for (int round = 0; round < 30; round++) {
            // Half of the keys are new, and half were written in the round before.
            List<RowWrite> writes = IntStream.range(50 * round, 50 * round + 100)
                    .mapToObj(n -> anyWrite(key("k" + (10_000 + n)), random))
                    .toList();

            plain.writeAll(writes);
            rows.applyAll(writes);
            store.journaledRows().file();

            assertThat(texts(tables.range(all, 2_000))).isEqualTo(texts(plain.range(all, 2_000)));
        }
        assertThat(store.database().<Long>read(sql -> sql.number("SELECT count(*) FROM large_values")))
                .isEqualTo(plain.range(all, 2_000).stream()
                        .filter(row -> row.value().length > RowTables.MAX_INLINE_BYTES)
                        .count());
    }

    @Test
    void aCrashWhileFilingLeavesAnEndOfTheJournalThatIsSafeToRepeat() {
        RowStore rows = store.backend().rows();
        rows.applyAll(List.of(RowWrite.putUnlessNewer(new Row(key("a"), 7, new byte[1], Row.KEEP))));
        rows.applyAll(List.of(RowWrite.deleteUnlessNewer(key("a"), 5)));
        byte[] last = store.database()
                .read(sql -> sql.list("SELECT changes FROM row_journal ORDER BY id", row -> row.getBytes(1)))
                .get(1);
        store.journaledRows().file();
        assertThat(store.database().<Long>read(sql -> sql.number("SELECT count(*) FROM row_journal")))
                .isZero();
        store.database().write(sql -> new Journal(store.database(), "row_journal").append(sql, last));

        restart();

        assertThat(store.backend().rows().get(key("a")))
                .get()
                .extracting(Row::version)
                .isEqualTo(7L);
    }

    @Test
    void whatDoesNotFitInMemoryIsFiledByTheWriter() {
        var tables = new RowTables(store.database());
        var small = new JournaledRows(store.database(), tables, 10_000);
        for (int n = 0; n < 100; n++) {
            small.write(List.of(RowWrite.put(new Row(key("k" + n), 1, new byte[1_000], Row.KEEP))), false);
        }

        RowRange all = RowRange.after(Table.VISITS, "part", null);
        assertThat(small.range(all, 1_000)).hasSize(100);
        assertThat(tables.range(all, 1_000)).hasSizeBetween(90, 99);
    }

    @Test
    void aWriterFilesOnlyAsMuchAsGivesItRoom() {
        var tables = new RowTables(store.database());
        var small = new JournaledRows(store.database(), tables, 1_080_000);
        RowRange all = RowRange.after(Table.VISITS, "part", null);
        small.write(
                IntStream.range(0, 1_000)
                        .mapToObj(n -> RowWrite.put(new Row(key("k" + n), 1, new byte[1_000], Row.KEEP)))
                        .toList(),
                false);

        small.write(List.of(RowWrite.put(new Row(key("a"), 1, new byte[1], Row.KEEP))), false);
        assertThat(tables.range(all, 2_000)).hasSizeBetween(1, 200);

        // The new row lies behind the pass that is under way.
        small.file();
        assertThat(tables.range(all, 2_000)).hasSize(1_001);
        assertThat(store.database().<Long>read(sql -> sql.number("SELECT count(*) FROM row_journal")))
                .isZero();
    }

    private static RowWrite anyWrite(RowKey key, Random random) {
        byte[] value = new byte[random.nextInt(4) == 0 ? RowTables.MAX_INLINE_BYTES + 1 : 2];
        random.nextBytes(value);
        var row = new Row(key, 1 + random.nextInt(4), value, random.nextBoolean() ? Row.KEEP : Row.KEEP - 1);
        return switch (random.nextInt(8)) {
            case 0 -> RowWrite.put(row);
            case 1 -> RowWrite.create(row);
            case 2 -> RowWrite.advance(row);
            case 3 -> RowWrite.delete(key);
            case 4, 5 -> RowWrite.deleteUnlessNewer(key, row.version());
            default -> RowWrite.putUnlessNewer(row);
        };
    }

    private static String anyBound(Random random) {
        return random.nextBoolean() ? null : SORTS.get(random.nextInt(SORTS.size()));
    }

    private static List<String> texts(List<Row> rows) {
        return rows.stream()
                .map(row -> row.key().sort() + " " + row.version() + " " + Arrays.hashCode(row.value()) + " "
                        + row.evictAtMillis())
                .toList();
    }

    private static RowKey key(String sort) {
        return new RowKey(Table.VISITS, "part", sort);
    }
}
