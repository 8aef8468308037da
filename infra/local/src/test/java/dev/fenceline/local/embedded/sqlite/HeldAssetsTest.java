package dev.fenceline.local.embedded.sqlite;

import static dev.fenceline.service.port.AssetStore.NEVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.AssetStore.Item;
import dev.fenceline.service.port.AssetStore.Write;
import dev.fenceline.service.port.AssetStore.WriteResult;
import dev.fenceline.service.port.Payload;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HeldAssetsTest extends ScratchStore {
    private static final AssetKey VAN = new AssetKey("owner", "van");

    @BeforeEach
    void writeTwice() {
        write(quiet(VAN, 1));
        write(quiet(VAN, 2));
    }

    @Test
    void anUneventfulWriteIsSeenAtOnceAndSavedLater() {
        assertThat(versionIn(store.assets())).isEqualTo(2);
        assertThat(store.assets().write(List.of(quiet(VAN, 2)))).containsExactly(WriteResult.CONFLICT);
        assertThat(versionOnDisk()).isEqualTo(1);

        store.assets().save();

        assertThat(versionOnDisk()).isEqualTo(2);
    }

    @Test
    void aWriteWithAnOutboxOutlastsACrashAndThoseAfterItMayNot() {
        write(new Write(quiet(VAN, 3).item(), new byte[1]));
        write(quiet(VAN, 4));

        restart();

        assertThat(versionIn(store.assets())).isEqualTo(3);
        write(quiet(VAN, 4));
    }

    @Test
    void theJournalNeverTakesAnAssetBackAndIsEmptiedBySaving() {
        write(new Write(quiet(VAN, 3).item(), new byte[1]));
        write(new Write(new Item(VAN, 4, new byte[1], 5, NEVER), null));

        restart();
        store.assets().save();

        assertThat(versionOnDisk()).isEqualTo(4);
        assertThat(store.database().<Long>read(sql -> sql.number("SELECT count(*) FROM asset_journal")))
                .isZero();
    }

    @Test
    void aWriteThatRunsOutOfMemoryAndIsRepeatedLeavesOneOutbox() {
        var tooLargeToHold = new Payload() {
            @Override
            public byte[] toBytes() {
                return new byte[1];
            }

            @Override
            public int sizeBytes() {
                return 1;
            }

            @Override
            public Payload toHold() {
                throw new OutOfMemoryError("in the test");
            }
        };
        assertThatThrownBy(() -> write(new Write(new Item(VAN, 3, tooLargeToHold, NEVER, NEVER), new byte[1])))
                .isInstanceOf(OutOfMemoryError.class);

        write(new Write(quiet(VAN, 3).item(), new byte[1]));

        assertThat(store.outboxes().after(0)).hasSize(1);
    }

    @Test
    void aWriteWithAnotherTimeIsSavedAtOnce() {
        write(quiet(VAN, 3));

        write(new Write(new Item(VAN, 4, new byte[1], 5, NEVER), null));
        assertThat(versionOnDisk()).isEqualTo(4);
        write(new Write(new Item(VAN, 5, new byte[1], 5, 6), null));
        assertThat(versionOnDisk()).isEqualTo(5);
    }

    @Test
    void anEvictedAssetIsNotRemembered() {
        write(new Write(new Item(VAN, 3, new byte[1], NEVER, 0), null));

        assertThat(IntStream.range(0, 100).anyMatch(step -> !store.eviction().step()))
                .isTrue();

        assertThat(store.assets().read(List.of(VAN)).found()).isEmpty();
        write(quiet(VAN, 1));
    }

    @Test
    void assetsAreSavedBeforeAFenceChangesOrATrackIsCut() {
        store.backend()
                .rows()
                .write(RowWrite.put(new Row(new RowKey(Table.CATALOGUES, "owner", "head"), 1, new byte[1], Row.KEEP)));
        assertThat(versionOnDisk()).isEqualTo(2);

        write(quiet(VAN, 3));
        store.backend().rows().write(RowWrite.delete(new RowKey(Table.TRACKS, "van", "chunk")));
        assertThat(versionOnDisk()).isEqualTo(3);
    }

    @Test
    void whatDoesNotFitInMemoryIsSavedAtOnce() {
        var stored = new SqliteAssets(store.database(), store.outboxes());
        var small = new HeldAssets(stored, 20_000);
        List<AssetKey> keys = IntStream.range(0, 100)
                .mapToObj(n -> new AssetKey("owner", "v" + n))
                .toList();

        for (long version : List.of(1L, 2L, 3L, 4L)) {
            assertThat(small.write(keys.stream().map(key -> quiet(key, version)).toList()))
                    .containsOnly(WriteResult.WRITTEN);
        }

        assertThat(small.read(keys).found()).hasSize(100).allMatch(item -> item.version() == 4);
        assertThat(stored.read(keys)).filteredOn(item -> item.version() < 4).hasSizeBetween(1, 10);
    }

    @Test
    void savingBesideWritesNeverTakesAnAssetBack() {
        CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> {
            for (int version = 3; version <= 1_000; version++) {
                write(new Write(quiet(VAN, version).item(), version % 5 == 1 ? new byte[1] : null));
            }
        });
        for (long seen = 2; !writing.isDone(); ) {
            store.assets().save();
            assertThat(versionOnDisk()).isGreaterThanOrEqualTo(seen);
            seen = versionIn(store.assets());
        }
        writing.join();
        store.assets().save();

        assertThat(versionOnDisk()).isEqualTo(1_000);
    }

    private void write(Write write) {
        assertThat(store.assets().write(List.of(write))).containsExactly(WriteResult.WRITTEN);
    }

    private long versionOnDisk() {
        return store.database().read(sql -> sql.number("SELECT version FROM assets WHERE asset = 'van'"));
    }

    private static long versionIn(AssetStore assets) {
        return assets.read(List.of(VAN)).found().get(0).version();
    }

    private static Write quiet(AssetKey key, long version) {
        return new Write(new Item(key, version, new byte[1_000], NEVER, NEVER), null);
    }
}
