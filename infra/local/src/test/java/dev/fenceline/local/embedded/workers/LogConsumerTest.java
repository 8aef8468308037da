package dev.fenceline.local.embedded.workers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.local.embedded.workers.Backlog.Entry;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.RecordStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LogConsumerTest extends ScratchStore {
    /** An owner's letter, five digits and the length. */
    private static final int ENTRY_BYTES = 10;

    private final List<String> handled = new ArrayList<>();
    private final List<Long> places = new ArrayList<>();
    private final List<Integer> turnSizes = new ArrayList<>();

    @Test
    void anOwnerWhoComesDuringAnothersTurnIsNext() {
        append(store, "a", 10_000);
        LogConsumer consumer = consumer((entries, units) -> {
            if (handled.isEmpty()) {
                append(store, "b", 1);
            }
            return take(entries);
        });

        drain(consumer);

        assertThat(handled).hasSize(10_001);
        assertThat(handled.indexOf("b00000")).isEqualTo(TurnSize.FIRST_UNITS);
        assertThat(handled).filteredOn(entry -> entry.startsWith("a")).isSorted();
    }

    @Test
    void turnsGrowWhileTheyAreQuickAndShrinkWithTheWorkThatTheyCause() {
        append(store, "a", 600);
        drain(consumer((entries, units) -> {
            clock.sleep(handled.size() < 500 ? 1 : entries.size() * TurnSize.QUICK_MILLIS);
            return take(entries);
        }));

        assertThat(turnSizes).startsWith(4, 8, 16, 32, 64, 128, 128, 128, 92);
        turnSizes.clear();
        append(store, "a", 10);
        drain(consumer((entries, units) -> {
            clock.sleep(10 * TurnSize.QUICK_MILLIS * entries.size());
            return take(entries);
        }));
        assertThat(turnSizes.get(0)).isEqualTo(TurnSize.FIRST_UNITS);
        assertThat(turnSizes.subList(1, turnSizes.size())).containsOnly(1);
    }

    @Test
    void turnsGrowThoughEachWaitsForASlowDisk() {
        append(store, "a", 600);

        drain(consumer((entries, units) -> {
            clock.sleep(200);
            return take(entries);
        }));

        assertThat(turnSizes).contains(TurnSize.MAX_UNITS);
    }

    @Test
    void whatAHandlerLeavesComesAgainInTheSamePlaces() {
        append(store, "a", 3);
        append(store, "a", 3);

        drain(consumer((entries, units) -> take(entries.subList(0, 1))));

        assertThat(places)
                .containsExactly(place(1, 0), place(1, 1), place(1, 2), place(2, 0), place(2, 1), place(2, 2));
    }

    @Test
    void anOwnerWhoseWorkFailsHoldsUpNoOtherAndIsTriedAgainInSmallerTurns() {
        append(store, "a", 8);
        append(store, "b", 2);
        long startMillis = clock.nowMillis();
        LogConsumer consumer = consumer((entries, units) -> {
            if (clock.nowMillis() == startMillis && entries.get(0).data()[0] == 'a') {
                throw new OutOfMemoryError("too much at once");
            }
            return take(entries);
        });

        drain(consumer);
        assertThat(handled).containsExactly("b00000", "b00001");
        assertThat(consumer.failingSinceMillis()).isEqualTo(startMillis);
        clock.sleep(LogConsumer.PAUSE_AFTER_FAILURE_MILLIS);
        drain(consumer);

        assertThat(turnSizes).containsExactly(2, 1, 2, 4, 1);
        assertThat(consumer.failingSinceMillis()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void whatVersionOneLeftComesBeforeAllElse() throws SQLException {
        append(store, "a", 100);
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
                Statement statement = connection.createStatement()) {
            statement.executeUpdate("UPDATE stream SET owner = ''");
        }
        restart();
        append(store, "a", 1);

        drain(consumer((entries, units) -> take(entries)));

        assertThat(places).hasSize(101).isSorted();
    }

    @Test
    void anotherProcesssEntriesKeepTheirPlaceAmongOurs() {
        LogConsumer consumer = consumer((entries, units) -> take(entries));
        append(store, "a", 1);
        try (SqliteStore other = openAgain()) {
            append(other, "a", 1);
            append(store, "a", 1);
            append(other, "a", 1);
        }

        drain(consumer);

        assertThat(places).containsExactly(place(1, 0), place(2, 0), place(3, 0), place(4, 0));
    }

    @Test
    void trimsOnlyFinishedChunksAndOnlyOnceTheirWorkIsDurable() {
        append(store, "a", 100);
        append(store, "b", 1);
        LogConsumer consumer = consumer((entries, units) -> take(entries));
        consumer.run();
        consumer.run();

        assertThatThrownBy(() -> consumer.trim(() -> {
                    throw new IllegalStateException("The disk is full.");
                }))
                .hasMessageContaining("full");
        assertThat(storedOwners()).containsExactly("a", "b");
        consumer.trim(() -> {});
        assertThat(storedOwners()).containsExactly("a");
    }

    @Test
    void anOwnersWaitIsWhatItsBacklogWouldTakeAtItsPace() {
        append(store, "a", 1_000);
        LogConsumer consumer = consumer((entries, units) -> {
            clock.sleep(100L * entries.size());
            return take(entries);
        });

        while (handled.size() < 100) {
            consumer.run();
        }

        assertThat(consumer.standingOf("a").waitMillis(clock.nowMillis())).isEqualTo(90_000);
        assertThat(consumer.standingOf("b").waitMillis(clock.nowMillis())).isZero();
    }

    private List<String> storedOwners() {
        try (SqliteStore other = openAgain()) {
            return other.stream().after(0).stream().map(chunk -> chunk.owner()).toList();
        }
    }

    private LogConsumer consumer(LogConsumer.Handler handler) {
        return new LogConsumer(store.stream(), ENTRY_BYTES, handler, clock, telemetry);
    }

    private int take(List<Entry> entries) {
        turnSizes.add(entries.size());
        entries.forEach(entry -> handled.add(new String(entry.data(), UTF_8)));
        entries.forEach(entry -> places.add(entry.place()));
        return entries.size();
    }

    private static void drain(LogConsumer consumer) {
        assertThat(IntStream.range(0, 10_000).anyMatch(turn -> consumer.run() > 0))
                .isTrue();
    }

    private static long place(long chunkId, int index) {
        return (chunkId << 20) + index;
    }

    private static void append(SqliteStore to, String owner, int count) {
        to.backend().stream()
                .append(IntStream.range(0, count)
                        .mapToObj(n -> new RecordStream.Entry(
                                new AssetKey(owner, "v" + n),
                                "%s%05d".formatted(owner, n).getBytes(UTF_8)))
                        .toList());
    }
}
