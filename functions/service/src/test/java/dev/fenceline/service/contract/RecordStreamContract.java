package dev.fenceline.service.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.RecordStream.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

public abstract class RecordStreamContract extends PortContract {
    private final List<byte[]> consumed = new ArrayList<>();

    protected abstract RecordStream stream();

    /** The data of records that no earlier call returned, in the order in which the evaluator would get them. */
    protected abstract List<byte[]> consume();

    @Test
    public void keepsTheOrderOfAnAssetAcrossCalls() {
        for (int step = 1; step <= 3; step++) {
            assertThat(stream().append(List.of(entry("a", "a" + step), entry("b", "b" + step))))
                    .isEmpty();
        }

        assertThat(awaitOwn(6)).containsSubsequence("a1", "a2", "a3").containsSubsequence("b1", "b2", "b3");
    }

    @Test
    public void takesMoreEntriesThanOneRequestHolds() {
        List<String> assets = IntStream.range(0, 501).mapToObj(n -> "v" + n).toList();

        assertThat(stream().append(assets.stream().map(id -> entry(id, id)).toList()))
                .isEmpty();

        assertThat(awaitOwn(assets.size())).containsExactlyInAnyOrderElementsOf(assets);
    }

    @Test
    public void carriesAnyBytesUnderTheLongestIds() {
        String longestId = "\ud83d\ude9a".repeat(128);
        byte[] data = noise(170_000);

        assertThat(stream().append(List.of(new Entry(new AssetKey(longestId, longestId), data))))
                .isEmpty();

        eventually().untilAsserted(() -> assertThat(consume()).contains(data));
    }

    @Test
    public void takesAnEmptyList() {
        assertThat(stream().append(List.of())).isEmpty();
    }

    private Entry entry(String asset, String text) {
        return new Entry(new AssetKey(unique, asset), bytes(unique + text));
    }

    private List<String> awaitOwn(int count) {
        eventually().until(() -> consumed.addAll(consume()) && own(consumed).size() >= count);
        return own(consumed);
    }
}
