package dev.fenceline.local.embedded.sqlite;

import static dev.fenceline.local.embedded.Remote.ADMIN_KEY;
import static dev.fenceline.local.embedded.Remote.T;
import static dev.fenceline.local.embedded.Remote.eventually;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.local.embedded.workers.Workers;
import dev.fenceline.service.Service;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.testing.ApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A limit on the file's pages fails writes as a full disk does, with SQLITE_FULL. */
class FullDiskTest extends ScratchStore {
    @Test
    void aFullDiskRefusesWith503AndEveryAcceptedPingIsDeliveredOnceThereIsRoom() {
        Set<String> delivered = ConcurrentHashMap.newKeySet();
        var service = new Service(store.backend(), ADMIN_KEY);
        var api = new ApiClient(service.wholeApi(), ADMIN_KEY);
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
