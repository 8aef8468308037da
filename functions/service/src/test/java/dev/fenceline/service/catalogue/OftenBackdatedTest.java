package dev.fenceline.service.catalogue;

import static dev.fenceline.service.testing.Samples.NOWHERE;
import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static dev.fenceline.service.testing.Samples.ping;
import static dev.fenceline.service.testing.Samples.updates;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An owner whose backdated revisions are too many to hold. Each day's orders are drawn a day late, and deleted an hour later. */
class OftenBackdatedTest {
    private static final int DAYS = 28;
    private static final int ORDERS_PER_DAY = 400;
    private static final long HOUR_MILLIS = 3_600_000;
    private static final long DAY_MILLIS = 24 * HOUR_MILLIS;

    private final TestService test = new TestService();
    private final ApiClient api = test.admin;
    private final long startMillis = test.memory.clock.nowMillis();

    @Test
    void aBacklogIsJudgedByTheOrdersOfItsDaysWithoutLoadingAllSince() {
        send(ping("van", -1, startMillis));
        for (int day = 0; day < DAYS; day++) {
            drawOrdersLate(day);
        }

        // It parks on the plot of the third day's order, and is next heard when that has long been deleted.
        send(ping("van", 2, at(0, 5)), ping("van", -1, at(5, 5)), ping("van", 7, at(7, 5)), ping("van", -1, at(7, 6)));
        test.settle();

        assertThat(api.items("/visits").stream()
                        .map(visit -> visit.get("fence_id").asText() + " "
                                + Instant.parse(visit.get("arrival").asText()).toEpochMilli() + " "
                                + Instant.parse(visit.get("departure").asText()).toEpochMilli()))
                .containsExactly("order-2-0 " + at(2, 1) + " " + at(3, 2), "order-7-0 " + at(7, 5) + " " + at(7, 6));
        assertThat(bytesHeldAfterLookingAt(at(1, 0))).isLessThan(8L << 20);
    }

    private void drawOrdersLate(int day) {
        test.memory.clock.sleep(at(day + 1, 1) - test.memory.clock.nowMillis());
        api.ok(
                "POST",
                "/fences?effective_from=" + Instant.ofEpochMilli(at(day, 1)),
                collection(IntStream.range(0, ORDERS_PER_DAY)
                        .mapToObj(number -> fence(
                                "order-" + day + "-" + number,
                                number == 0 ? day : NOWHERE,
                                "'event_data':{'note':'" + "x".repeat(1_000) + "'},'delete_at':" + at(day + 1, 2)))));
        test.pass(Duration.ofHours(1), Duration.ofMinutes(30));
        if (day > 7) {
            send(ping("van", -1, test.memory.clock.nowMillis()));
        }
    }

    private long bytesHeldAfterLookingAt(long timeMillis) {
        return new Catalogues(test.memory.rows, test.memory.blobs).read("default", catalogue -> {
            var fences = new FencesOverTime(catalogue, "van", Long.MAX_VALUE, Long.MAX_VALUE);
            assertThat(fences.entry("order-0-0", Stamps.firstIn(timeMillis), timeMillis))
                    .isNotNull();
            return catalogue.formerRevisions().memoryBytes();
        });
    }

    private long at(int day, int hour) {
        return startMillis + day * DAY_MILLIS + hour * HOUR_MILLIS;
    }

    private void send(String... pings) {
        api.ok("POST", "/locations", updates(pings));
        test.drain();
    }
}
