package dev.fenceline.service.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

public abstract class RowStoreContract extends PortContract {
    private static final long YEAR_2100_MILLIS = 4_102_444_800_000L;

    private final String partition = RowKey.partitionOf(unique, "caf\u00e9");

    protected abstract RowStore rows();

    @Test
    public void readsBackEveryFieldAndKeepsTablesApart() {
        List<Row> written = Stream.of(Table.values())
                .map(table -> new Row(
                        new RowKey(table, partition, "s"),
                        table.name().length(),
                        bytes(table.name()),
                        table == Table.KEYS ? Row.KEEP : YEAR_2100_MILLIS))
                .toList();

        assertThat(rows().writeAll(written.stream().map(RowWrite::create).toList()))
                .containsOnly(true);

        for (Row row : written) {
            assertThat(rows().get(row.key())).get().usingRecursiveComparison().isEqualTo(row);
        }
        assertThat(rows().get(key("absent"))).isEmpty();
    }

    @Test
    public void putAndDeleteAlwaysHold() {
        put(5, "a", "b");

        assertThat(rows().writeAll(List.of(
                        RowWrite.put(row("a", 1)), RowWrite.delete(key("b")), RowWrite.delete(key("absent")))))
                .containsExactly(true, true, true);

        assertThat(versions()).containsExactly("a1");
    }

    @Test
    public void createNeedsTheRowAbsent() {
        put(5, "a");

        assertThat(rows().writeAll(List.of(RowWrite.create(row("a", 1)), RowWrite.create(row("b", 1)))))
                .containsExactly(false, true);

        assertThat(versions()).containsExactly("a5", "b1");
    }

    @Test
    public void advanceNeedsExactlyTheVersionBefore() {
        put(5, "a", "b", "c");

        assertThat(rows().writeAll(Stream.of(row("a", 5), row("b", 6), row("c", 7), row("absent", 2))
                        .map(RowWrite::advance)
                        .toList()))
                .containsExactly(false, true, false, false);

        assertThat(versions()).containsExactly("a5", "b6", "c5");
    }

    @Test
    public void putUnlessNewerYieldsOnlyToAHigherVersion() {
        put(5, "a", "b", "c");

        assertThat(rows().writeAll(Stream.of(row("a", 4), row("b", 5), row("c", 10), row("d", 0))
                        .map(RowWrite::putUnlessNewer)
                        .toList()))
                .containsExactly(false, true, true, true);

        assertThat(versions()).containsExactly("a5", "b5", "c10", "d0");
    }

    @Test
    public void deleteUnlessNewerYieldsOnlyToAHigherVersion() {
        put(5, "a", "b", "c");

        assertThat(rows().writeAll(List.of(
                        RowWrite.deleteUnlessNewer(key("a"), 4),
                        RowWrite.deleteUnlessNewer(key("b"), 5),
                        RowWrite.deleteUnlessNewer(key("c"), 10),
                        RowWrite.deleteUnlessNewer(key("absent"), 1))))
                .containsExactly(false, true, true, true);

        assertThat(versions()).containsExactly("a5");
    }

    @Test
    public void getAllReturnsThoseThatExistOfAnyNumber() {
        put(1, "k0", "k100", "k249");

        assertThat(rows().getAll(IntStream.range(0, 250)
                        .mapToObj(n -> key("k" + n))
                        .toList()))
                .extracting(Row::key)
                .containsExactlyInAnyOrder(key("k0"), key("k100"), key("k249"));
        assertThat(rows().getAll(List.of())).isEmpty();
        assertThat(rows().writeAll(List.of())).isEmpty();
    }

    @Test
    public void rangesFollowUtf8OrderWithinOnePartition() {
        put(1, UTF8_ORDER.toArray(String[]::new));
        rows().write(RowWrite.put(new Row(new RowKey(Table.EVENTS, partition + "x", "a0"), 1, noise(1), Row.KEEP)));
        List<String> reversed = new ArrayList<>(UTF8_ORDER);
        Collections.reverse(reversed);

        assertThat(sorts(null, null, false, 100)).isEqualTo(UTF8_ORDER);
        assertThat(sorts(null, null, true, 100)).isEqualTo(reversed);
        assertThat(sorts(UTF8_ORDER.get(8), null, false, 100)).containsExactly(UTF8_ORDER.get(9));
    }

    @Test
    public void boundsAreExclusiveAndDoNotCountAgainstTheLimit() {
        put(1, "a", "b", "c", "d", "e");

        assertThat(sorts("b", null, false, 2)).containsExactly("c", "d");
        assertThat(sorts(null, "d", true, 2)).containsExactly("c", "b");
        assertThat(sorts("a", "e", false, 3)).containsExactly("b", "c", "d");
        assertThat(sorts("a", "e", true, 2)).containsExactly("d", "c");
        assertThat(sorts("aa", "cc", false, 9)).containsExactly("b", "c");
    }

    @Test
    public void boundsThatMeetOrCrossSelectNothing() {
        put(1, "a", "b", "c");

        assertThat(sorts("b", "b", false, 9)).isEmpty();
        assertThat(sorts("c", "a", false, 9)).isEmpty();
        assertThat(sorts("c", "a", true, 9)).isEmpty();
    }

    @Test
    public void aRangeOfLargeRowsIsNotCutShort() {
        rows().writeAll(IntStream.range(0, 30)
                .mapToObj(n -> RowWrite.put(new Row(key("k" + n), 1, noise(50_000), Row.KEEP)))
                .toList());

        assertThat(sorts(null, null, false, 29)).hasSize(29);
    }

    @Test
    public void aPutReplacesTheValueAndTheEvictionTime() {
        rows().write(RowWrite.put(new Row(key("a"), 1, noise(5), YEAR_2100_MILLIS)));
        var kept = new Row(key("a"), 2, noise(6), Row.KEEP);

        rows().write(RowWrite.advance(kept));

        assertThat(rows().get(key("a"))).usingRecursiveComparison().isEqualTo(Optional.of(kept));
    }

    private RowKey key(String sort) {
        return new RowKey(Table.EVENTS, partition, sort);
    }

    private Row row(String sort, long version) {
        return new Row(key(sort), version, bytes(sort + version), Row.KEEP);
    }

    private void put(long version, String... sorts) {
        rows().writeAll(Stream.of(sorts)
                .map(sort -> RowWrite.put(row(sort, version)))
                .toList());
    }

    private List<String> sorts(String after, String before, boolean descending, int limit) {
        return rows().range(new RowRange(Table.EVENTS, partition, after, before, descending), limit).stream()
                .map(row -> row.key().sort())
                .toList();
    }

    private List<String> versions() {
        return rows().range(RowRange.after(Table.EVENTS, partition, null), 100).stream()
                .map(row -> row.key().sort() + row.version())
                .toList();
    }
}
