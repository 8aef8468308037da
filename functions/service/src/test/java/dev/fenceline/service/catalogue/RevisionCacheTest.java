package dev.fenceline.service.catalogue;

import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.FakeClock;
import dev.fenceline.service.testing.Interposed;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a look at an old point of a track reads and holds, and that it finds what it would with everything in memory. */
class RevisionCacheTest {
    private static final String OWNER = Authenticator.DEFAULT_OWNER;
    private static final int SITES = 16;
    private static final long HOUR_MILLIS = 3_600_000;
    private static final long SMALL_BYTES = 64_000;
    private static final long ROOMY_BYTES = 1L << 40;

    private final TestService test = new TestService();
    private final ApiClient api = test.admin;
    private final FakeClock clock = test.memory.clock;
    private final long startMillis = clock.nowMillis();
    private final AtomicInteger calls = new AtomicInteger();

    @Test
    void anOldTrackReadsNoneOfTheOrdersThatWereClosedLateForOtherAssets() {
        for (int order = 0; order < 3_000; order++) {
            api.ok("POST", "/fences", fence("order-" + order, 0, "'assets':['van-" + order % 300 + "']"));
            clock.advance(Duration.ofMinutes(10));
            api.ok("DELETE", "/fences/order-" + order + backdatedTo(clock.nowMillis() - 60_000), "");
        }

        catalogues(SMALL_BYTES).read(OWNER, catalogue -> {
            calls.set(0);
            var fences = new FencesOverTime(catalogue, "van-7", Long.MAX_VALUE, Long.MAX_VALUE);

            // For an asset that had never reported, an order holds from before its pings until it was closed.
            assertThat(fences.at(catalogue.stamp(), startMillis).get("order-307"))
                    .isNotNull();
            assertThat(fences.at(catalogue.stamp(), startMillis + 60 * HOUR_MILLIS)
                            .get("order-307"))
                    .isNull();
            assertThat(catalogue.formerRevisions().memoryBytes()).isLessThan(3 * SMALL_BYTES);
            return assertThat(calls).hasValueLessThan(12);
        });
    }

    @Test
    void aLargeEditIsNotReadOnTheWayToADayOnWhichNoneOfItWasInForce() {
        api.ok("POST", "/fences", fence("yard", 0, ""));
        clock.advance(Duration.ofDays(3));
        for (int plot = 1; plot <= 3; plot++) {
            int movedTo = plot;
            api.ok(
                    "POST",
                    "/fences",
                    collection(IntStream.range(0, 1_000).mapToObj(n -> fence("site-" + n, movedTo, ""))));
            clock.advance(Duration.ofHours(2));
        }
        api.ok("POST", "/fences", fence("yard", 1, ""));

        catalogues(SMALL_BYTES).read(OWNER, catalogue -> {
            var fences = new FencesOverTime(catalogue, "van", Long.MAX_VALUE, Long.MAX_VALUE);

            assertThat(fences.entry("yard", Stamps.lastIn(startMillis), startMillis)
                            .revision()
                            .number())
                    .isOne();
            return assertThat(catalogue.formerRevisions().memoryBytes()).isLessThan(SMALL_BYTES);
        });
    }

    @ParameterizedTest
    @ValueSource(longs = {0, ROOMY_BYTES})
    void backdatingAFenceToAnotherAssetKeepsTheConsumersThatItHadThen(long revisionBytes) {
        for (String consumer : List.of("first", "second")) {
            api.ok("PUT", "/fences/job", fence("job", 0, "'assets':['van-1'],'consumers':['" + consumer + "']"));
            clock.advance(Duration.ofDays(3));
        }
        api.ok(
                "PUT",
                "/fences/job" + backdatedTo(startMillis),
                fence("job", 0, "'assets':['van-2'],'consumers':['third']"));

        List<List<String>> consumers = catalogues(revisionBytes).read(OWNER, catalogue -> {
            var fences = new FencesOverTime(catalogue, "van-2", Long.MAX_VALUE, Long.MAX_VALUE);
            return IntStream.of(1, 73)
                    .mapToObj(hours -> startMillis + hours * HOUR_MILLIS)
                    .map(millis ->
                            fences.routing("job", Stamps.lastIn(millis), millis).consumers())
                    .toList();
        });

        assertThat(consumers).containsExactly(List.of("first"), List.of("second"));
    }

    /** The stamp is the last edit whose instant has come, and later mends than {@code mendsUntilStamp} are not yet met. */
    private record Point(String asset, long stamp, long mendsUntilStamp, long timeMillis) {}

    @ParameterizedTest
    @ValueSource(longs = {0, 8_000, ROOMY_BYTES})
    void whateverTheCacheHoldsAPointHasTheRevisionsThatAFencesWholeListGives(long revisionBytes) {
        var random = new Random(revisionBytes);
        List<Long> stamps = new ArrayList<>();
        Catalogues catalogues = catalogues(revisionBytes);
        for (int edit = 0; edit < 250; edit++) {
            clock.sleep(1_000L * (1 + random.nextInt(random.nextBoolean() ? 600 : 8 * 3_600)));
            editAtRandom(random);
            stamps.add(catalogues.read(OWNER, Catalogue::stamp));
            for (int look = 0; look < 4; look++) {
                long stamp = stamps.get(random.nextBoolean() ? edit : random.nextInt(stamps.size()));
                long mendsUntilStamp =
                        Math.max(stamp, stamps.get(random.nextBoolean() ? edit : random.nextInt(stamps.size())));
                check(catalogues, new Point("van-" + random.nextInt(3), stamp, mendsUntilStamp, earlierMillis(random)));
            }
        }
    }

    /** The first fences always name one van, and the others change hands. */
    private void editAtRandom(Random random) {
        int number = random.nextInt(SITES);
        String id = "site-" + number;
        String query = random.nextBoolean() ? "" : backdatedTo(earlierMillis(random));
        int van = number < SITES / 2 ? number % 3 : random.nextInt(4);
        int kind = random.nextInt(10);
        if (kind < 6) {
            String rules =
                    "'consumers':['c" + clock.nowMillis() + "']" + (van == 3 ? "" : ",'assets':['van-" + van + "']");
            api.ok("PUT", "/fences/" + id + query, fence(id, random.nextInt(5), rules));
        } else if (kind < 9) {
            assertThat(api.call("DELETE", "/fences/" + id + query, "").status()).isIn(204, 404);
        } else {
            String body = "{'id':'" + id + "','to':'" + Instant.ofEpochMilli(earlierMillis(random)) + "'}";
            assertThat(api.call("POST", "/fences/restore", body).status()).isIn(200, 404);
        }
    }

    private void check(Catalogues catalogues, Point point) {
        catalogues.read(OWNER, catalogue -> {
            var fences = new FencesOverTime(catalogue, point.asset, point.mendsUntilStamp, Long.MAX_VALUE);
            for (int number = 0; number < SITES; number++) {
                String id = "site-" + number;
                List<Former> whole = new ArrayList<>();
                Revisions.newestFirst(
                                catalogues.store(OWNER),
                                id,
                                catalogue.contents().slot(id),
                                clock.nowMillis())
                        .forEachRemaining(each -> whole.add(Former.of(each.entry(), Long.MAX_VALUE)));
                whole.removeIf(each ->
                        each.revision().mendsThePast() && each.revision().stamp() > point.mendsUntilStamp);
                var line = new RevisionLine(whole, point.stamp, point.timeMillis);
                Former expected = line.inForce();

                assertThat(applying(fences.entry(id, point.stamp, point.timeMillis), point.asset))
                        .as("%s at %s", id, point)
                        .isEqualTo(applying(expected == null ? null : expected.entry(), point.asset));
                if (expected != null && applying(expected.entry(), point.asset) != 0) {
                    assertThat(fences.routing(id, point.stamp, point.timeMillis))
                            .as("routing of %s at %s", id, point)
                            .isEqualTo(line.routing());
                }
            }
            return fences;
        });
    }

    /** The number of a revision that applies to an asset, or else 0. */
    private static int applying(FenceEntry entry, String asset) {
        return entry == null || entry.isDeleted() || !entry.rules().appliesTo(asset)
                ? 0
                : entry.revision().number();
    }

    private long earlierMillis(Random random) {
        return startMillis + 1_000 * random.nextLong((clock.nowMillis() - startMillis) / 1_000);
    }

    private static String backdatedTo(long millis) {
        return "?effective_from=" + Instant.ofEpochMilli(millis);
    }

    private Catalogues catalogues(long revisionBytes) {
        RowStore rows = Interposed.port(RowStore.class, test.memory.rows, name -> calls.incrementAndGet());
        return new Catalogues(rows, test.memory.blobs, new CatalogueCache(ROOMY_BYTES / 1_024, revisionBytes));
    }
}
