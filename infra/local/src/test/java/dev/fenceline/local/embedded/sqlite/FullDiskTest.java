package dev.fenceline.local.embedded.sqlite;

import static dev.fenceline.local.embedded.Remote.ADMIN_KEY;
import static dev.fenceline.local.embedded.Remote.T;
import static dev.fenceline.local.embedded.Remote.eventually;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.local.embedded.workers.SteppedWorkers;
import dev.fenceline.local.embedded.workers.Workers;
import dev.fenceline.service.Service;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.testing.ApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A limit on the file's pages fails writes as a full disk does, with SQLITE_FULL. */
class FullDiskTest extends ScratchStore {
    @Test
    void aFullDiskRefusesWith503AndEveryAcceptedPingIsDeliveredOnceThereIsRoom() {
        Set<String> delivered = ConcurrentHashMap.newKeySet();
        var service = new Service(store.backend(), ADMIN_KEY);
        var api = new ApiClient(
                service.wholeApi(),
                ADMIN_KEY,
                store.runAheadOfDisk(service.wholeApi()::handle).andThen(CompletableFuture::join));
        api.ok("POST", "/fences", fence("yard", 0, ""));
        api.ok("POST", "/subscriptions", "{'callback_url':'https://subscriber.example/hook'}");
        try (var workers = new Workers(store, service, (url, headers, body) -> {
            delivered.add(headers.get("webhook-id"));
            return WebhookClient.Answer.status(200);
        })) {
            workers.start();
            limitPages(40);

            List<String> accepted = new ArrayList<>();
            ApiClient.Reply reply;
            List<String> assets;
            do {
                assets = IntStream.range(accepted.size(), accepted.size() + 100)
                        .mapToObj(n -> "v" + n)
                        .toList();
                reply = enter(api, assets);
            } while (reply.status() == 202 && accepted.addAll(assets) && accepted.size() < 20_000);

            assertThat(reply.status()).isEqualTo(503);
            assertThat(reply.detail()).contains("full");
            assertThat(reply.headers()).containsKey("Retry-After");
            assertThat(accepted).isNotEmpty();
            assertThat(api.get("/fences").get("items")).hasSize(1);

            limitPages(1_000_000);
            assertThat(enter(api, assets).status()).isEqualTo(202);
            accepted.addAll(assets);

            eventually().until(() -> {
                clock.sleep(1_000);
                return delivered.size() >= accepted.size();
            });
            assertThat(api.column("/events?limit=1000", "asset_id")).containsExactlyInAnyOrderElementsOf(accepted);
            assertThat(delivered).hasSameSizeAs(accepted);
        }
    }

    @Test
    void expiredRowsMakeRoomForThoseThatCannotBeFiled() {
        putRows("old", 2_000, clock.nowMillis());
        store.journaledRows().file();
        fillTheDiskWithRowsUnfiled();

        while (store.eviction().step()) {}

        store.journaledRows().file();
        assertThat(store.backend().rows().range(RowRange.after(Table.EVENTS, "new", null), 1_000))
                .hasSize(500);
    }

    @Test
    void judgedPingsMakeRoomForRowsThatCannotBeFiled() {
        var service = new Service(store.backend(), ADMIN_KEY);
        var api = new ApiClient(service.wholeApi(), ADMIN_KEY);
        var workers = new SteppedWorkers(store, service, (url, headers, body) -> WebhookClient.Answer.status(200));
        enter(api, List.of("van"));
        workers.turn("evaluate");
        store.assets().save();
        fillTheDiskWithRowsUnfiled();

        assertThatThrownBy(() -> workers.turn("file")).hasMessageContaining("full");
        workers.turn("trim");

        assertThat(store.stream().after(0)).isEmpty();
    }

    private void fillTheDiskWithRowsUnfiled() {
        putRows("new", 500, Row.KEEP);
        limitPages(1);
        assertThatThrownBy(() -> {
                    for (int n = 0; n < 10_000; n++) {
                        store.backend().blobs().put("filler" + n, new byte[4_000]);
                    }
                })
                .hasMessageContaining("full");
        assertThatThrownBy(store.journaledRows()::file).hasMessageContaining("full");
    }

    private void putRows(String partition, int count, long evictAtMillis) {
        store.backend()
                .rows()
                .applyAll(IntStream.range(0, count)
                        .mapToObj(n -> new RowKey(Table.EVENTS, partition, "k" + n))
                        .map(key -> RowWrite.put(new Row(key, 1, new byte[200], evictAtMillis)))
                        .toList());
    }

    private void limitPages(int pages) {
        store.database().write(sql -> sql.number("PRAGMA max_page_count = " + pages));
    }

    private static ApiClient.Reply enter(ApiClient api, List<String> assets) {
        return api.call(
                "POST",
                "/locations",
                updates(assets.stream().map(id -> ping(id, 0, T)).toArray(String[]::new)));
    }
}
