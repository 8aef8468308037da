package dev.fenceline.service.contract;

import static dev.fenceline.service.port.AssetStore.NEVER;
import static dev.fenceline.service.port.AssetStore.WriteResult.CONFLICT;
import static dev.fenceline.service.port.AssetStore.WriteResult.WRITTEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.AssetStore.Item;
import dev.fenceline.service.port.AssetStore.Write;
import dev.fenceline.service.port.AssetStore.WriteResult;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

public abstract class AssetStoreContract extends PortContract {
    private static final long NOW_MILLIS = 1_700_000_000_123L;
    private static final long YEAR_2100_MILLIS = 4_102_444_800_000L;

    protected abstract AssetStore assets();

    /** The outboxes that no earlier call returned, in the order in which dispatch would get them. */
    protected abstract List<byte[]> consumeOutboxes();

    @Test
    public void readsBackEveryField() {
        var tracked = new Item(key("tracked"), 1, noise(3000), NOW_MILLIS, NEVER);
        var tombstone = new Item(key("tombstone"), 1, noise(10), NEVER, YEAR_2100_MILLIS);
        assets().write(List.of(new Write(tracked, null), new Write(tombstone, null)));

        AssetStore.Read read = assets().read(List.of(key("tracked"), key("absent"), key("tombstone")));

        assertThat(read.found())
                .usingRecursiveFieldByFieldElementComparator()
                .containsExactlyInAnyOrder(tracked, tombstone);
        assertThat(read.unread()).isEmpty();
    }

    @Test
    public void writesOnlyOverTheVersionBefore() {
        assets().write(List.of(write("a", 1), write("b", 1), write("c", 1)));

        List<WriteResult> results =
                assets().write(List.of(write("a", 1), write("b", 2), write("c", 3), write("d", 2), write("e", 1)));

        assertThat(results).containsExactly(CONFLICT, WRITTEN, CONFLICT, CONFLICT, WRITTEN);
        assertThat(assets().read(keys("a", "b", "c", "d", "e")).found())
                .extracting(item -> item.key().asset() + item.version())
                .containsExactlyInAnyOrder("a1", "b2", "c1", "e1");
    }

    @Test
    public void ownersAndAssetsAreNeverConfused() {
        List<AssetKey> keys = List.of(
                new AssetKey(unique + "/a", "b"), new AssetKey(unique, "a/b"), new AssetKey(unique + "x", "a/b"));

        assertThat(assets().write(keys.stream().map(key -> write(key, 1, NEVER)).toList()))
                .containsOnly(WRITTEN);

        assertThat(assets().read(keys).found()).extracting(Item::key).containsExactlyInAnyOrderElementsOf(keys);
        eventually()
                .untilAsserted(
                        () -> assertThat(assets().listIds(unique, "", 10)).containsExactly("a/b"));
    }

    @Test
    public void readsAnyNumberOfKeys() {
        assets().write(List.of(write("v0", 1), write("v100", 1), write("v249", 1)));

        AssetStore.Read read = assets().read(
                        IntStream.range(0, 250).mapToObj(n -> key("v" + n)).toList());

        assertThat(read.found()).extracting(Item::key).containsExactlyInAnyOrderElementsOf(keys("v0", "v100", "v249"));
        assertThat(assets().read(List.of()).found()).isEmpty();
        assertThat(assets().write(List.of())).isEmpty();
    }

    @Test
    public void outboxesArriveInOrderAndOnlyWithTheirWrites() {
        assets().write(List.of(withOutbox("a", 1, "a1"), withOutbox("b", 1, "b1")));
        assets().write(List.of(withOutbox("a", 2, "a2"), withOutbox("b", 1, "refused")));
        assets().write(List.of(write("a", 3), withOutbox("b", 2, "b2")));
        assets().write(List.of(withOutbox("a", 4, "a4")));

        List<String> seen = new ArrayList<>();
        eventually().until(() -> seen.addAll(own(consumeOutboxes())) && seen.containsAll(List.of("a4", "b2")));

        assertThat(seen)
                .containsExactlyInAnyOrder("a1", "a2", "a4", "b1", "b2")
                .containsSubsequence("a1", "a2", "a4")
                .containsSubsequence("b1", "b2");
    }

    @Test
    public void listsIdsInUtf8OrderAPageAtATime() {
        assets().write(UTF8_ORDER.stream().map(id -> write(id, 1)).toList());

        eventually()
                .untilAsserted(
                        () -> assertThat(assets().listIds(unique, "", 100)).isEqualTo(UTF8_ORDER));
        assertThat(assets().listIds(unique, "", 3)).isEqualTo(UTF8_ORDER.subList(0, 3));
        assertThat(assets().listIds(unique, UTF8_ORDER.get(2), 4)).isEqualTo(UTF8_ORDER.subList(3, 7));
        assertThat(assets().listIds(unique, UTF8_ORDER.get(8), 4)).isEqualTo(UTF8_ORDER.subList(9, 10));
        assertThat(assets().listIds(unique + "-other", "", 4)).isEmpty();
    }

    @Test
    public void reportsAnAssetFromItsWakeTimeUntilThatMoves() {
        assets().write(List.of(
                write(key("past"), 1, NOW_MILLIS - 86_400_000),
                write(key("now"), 1, NOW_MILLIS),
                write(key("soon"), 1, NOW_MILLIS + 1),
                write(key("never"), 1, NEVER)));
        eventually().untilAsserted(() -> assertThat(due()).containsExactlyInAnyOrder("past", "now"));

        assets().write(List.of(
                write(key("past"), 2, NEVER),
                write(key("now"), 2, NOW_MILLIS + 60_000),
                write(key("never"), 2, NOW_MILLIS - 1)));

        eventually().untilAsserted(() -> assertThat(due()).containsExactly("never"));
    }

    @Test
    public void stopsReportingWhenToldTo() {
        assets().write(UTF8_ORDER.stream()
                .map(id -> write(key(id), 1, NOW_MILLIS))
                .toList());
        eventually().untilAsserted(() -> assertThat(due()).containsExactlyInAnyOrderElementsOf(UTF8_ORDER));
        var pages = new AtomicInteger();

        assets().forEachDue(NOW_MILLIS, page -> pages.incrementAndGet() < 0);

        assertThat(pages).hasValue(1);
    }

    private List<String> due() {
        List<String> ids = new ArrayList<>();
        assets().forEachDue(NOW_MILLIS, page -> {
            page.stream().filter(key -> key.owner().equals(unique)).forEach(key -> ids.add(key.asset()));
            return true;
        });
        return ids;
    }

    private AssetKey key(String asset) {
        return new AssetKey(unique, asset);
    }

    private List<AssetKey> keys(String... assets) {
        return List.of(assets).stream().map(this::key).toList();
    }

    private Write write(String asset, long version) {
        return write(key(asset), version, NEVER);
    }

    private static Write write(AssetKey key, long version, long wakeAtMillis) {
        return new Write(new Item(key, version, noise(20), wakeAtMillis, NEVER), null);
    }

    private Write withOutbox(String asset, long version, String text) {
        return new Write(write(asset, version).item(), bytes(unique + text));
    }
}
