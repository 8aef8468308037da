package dev.fenceline.service.pipeline.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.catalogue.Agenda;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Interposed;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Kills a process before each of its calls to storage in turn. */
class CrashTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    /** No handler catches an Error, as none sees a kill. */
    private static final class Killed extends Error {}

    @Test
    void aKilledEditLeavesNothingBehindAndAPublishedOneItsWakes() {
        Set<String> seen = new HashSet<>();
        boolean killed = true;
        for (int call = 0; killed; call++) {
            var test = new TestService();
            test.admin.ok("POST", "/fences", Samples.fence("job", 0, ""));
            test.pass(Duration.ofHours(1), MINUTE.multipliedBy(30));

            killed = killedAt(
                    call,
                    test,
                    service ->
                            new ApiClient(service.wholeApi(), TestService.ADMIN_KEY).ok("POST", "/fences", job(test)));

            boolean published = test.admin.get("/fences/job").get("properties").has("delete_at");
            seen.add((published ? "published" : "unpublished") + (segments(test).size() > 1 ? " and leaked" : ""));
            test.pass(MINUTE.multipliedBy(30), MINUTE);
            assertThat(segments(test)).hasSize(1);
            assertThat(woken(test).contains("courier")).isEqualTo(published);
            test.pass(Duration.ofHours(2), MINUTE.multipliedBy(5));
            assertThat(test.admin.items("/fences")).hasSize(published ? 0 : 1);
            assertNothingIsLeft(test);
        }
        assertThat(seen).containsOnly("unpublished", "unpublished and leaked", "published and leaked", "published");
    }

    @Test
    void aKilledSweepLosesNoChore() {
        boolean killed = true;
        for (int call = 0; killed; call++) {
            var test = new TestService();
            test.admin.ok("POST", "/fences", job(test));
            test.admin.ok("POST", "/fences", Samples.fence("due", 1, "'delete_at':1e9"));

            killed = killedAt(call, test, service -> service.sweeper().sweep(MINUTE));

            test.pass(MINUTE.multipliedBy(2), MINUTE);
            assertThat(woken(test)).contains("courier");
            assertThat(test.admin.column("/fences", "id")).containsExactly("job");
            test.pass(Duration.ofHours(2), MINUTE.multipliedBy(5));
            assertThat(test.admin.items("/fences")).isEmpty();
            assertNothingIsLeft(test);
        }
    }

    private static String job(TestService test) {
        long nowMillis = test.memory.clock.nowMillis();
        return Samples.fence(
                "job",
                0,
                "'expect_visit':true,'assets':['courier'],'active_until':" + (nowMillis + 3_000_000) + ",'delete_at':"
                        + (nowMillis + 3_600_000));
    }

    private static boolean killedAt(int call, TestService test, Consumer<Service> work) {
        var calls = new AtomicInteger();
        Backend doomed = Interposed.backend(test.backend, method -> {
            if (calls.getAndIncrement() >= call) {
                throw new Killed();
            }
        });
        try {
            work.accept(new Service(doomed, TestService.ADMIN_KEY));
            return false;
        } catch (Killed e) {
            return true;
        }
    }

    private static void assertNothingIsLeft(TestService test) {
        test.pass(Duration.ofDays(2), Duration.ofHours(6));
        assertThat(new Agenda(test.memory.rows, test.memory.telemetry)
                        .due(2 * test.memory.clock.nowMillis(), null)
                        .items())
                .isEmpty();
        assertThat(test.memory.telemetry.warnings()).isEmpty();
    }

    private static List<String> segments(TestService test) {
        return test.memory.blobs.list("fences/");
    }

    private static List<String> woken(TestService test) {
        return test.memory.stream.from(0).stream()
                .map(received -> AssetRecord.fromBytes(received.data()).key().asset())
                .toList();
    }
}
