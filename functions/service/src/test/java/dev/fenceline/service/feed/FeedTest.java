package dev.fenceline.service.feed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.history.History;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.FeedFollower;
import dev.fenceline.service.testing.Interposed;
import dev.fenceline.service.testing.PipelineFixture;
import dev.fenceline.service.testing.TestService;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FeedTest extends PipelineFixture {
    private final FeedFollower reader = new FeedFollower("limit=7");
    private int plot;

    @BeforeEach
    void aFence() {
        addFence("yard", 0, "'consumers':['acme']");
    }

    @Test
    void aLateAssetsEventComesAfterThoseThatWereRead() {
        crossTheFence(2);
        assertThat(reader.catchUp(api::get)).isEqualTo(api.items("/events")).hasSize(2);
        clock.advance(Duration.ofSeconds(1));
        report("bus", 0, clock.nowMillis() - 7_200_000);
        test.drain();

        assertThat(reader.catchUp(api::get))
                .containsExactly(api.items("/events").get(0));
        assertThat(reader.catchUp(api::get)).isEmpty();
    }

    @Test
    void lanesAreMergedInTheOrderOfPublishing() {
        List<String> assets = IntStream.range(0, 40).mapToObj(i -> "a" + i).toList();
        for (String asset : assets) {
            clock.advance(Duration.ofSeconds(1));
            report(asset, 0, clock.nowMillis() - 60_000L * assets.indexOf(asset));
            test.drain();
        }

        assertThat(column(reader.catchUp(api::get), "asset_id")).isEqualTo(assets);
    }

    @Test
    void publishedAtIsTheTimeOfTheWriteWhereverAndWheneverTheEventIsShown() {
        report("van", 0, clock.nowMillis());
        clock.advance(Duration.ofMinutes(5));
        String written = Times.iso(clock.nowMillis());
        List<byte[]> outboxes = test.evaluateAndTakeOutboxes();
        for (int repeat = 0; repeat < 2; repeat++) {
            clock.advance(Duration.ofMinutes(1));
            test.dispatcher.dispatch(outboxes);
            test.drain();
        }

        assertThat(column(reader.catchUp(api::get), "published_at")).containsExactly(written);
        assertThat(api.column("/events", "published_at")).containsExactly(written);
        assertThat(test.webhooks).extracting(hook -> hook.event().publishedAt()).containsExactly(written);
        var event = Outbox.fromBytes(outboxes.get(0)).published().get(0);
        assertThat(event.publishedAt(1).id()).isEqualTo(event.id());
    }

    @Test
    void startNowSkipsWhatCameBeforeButYieldsToACursor() {
        crossTheFence(25);
        var fromNow = new FeedFollower("start=now");
        assertThat(fromNow.catchUp(api::get)).isEmpty();
        crossTheFence(1);

        assertThat(fromNow.catchUp(api::get))
                .containsExactly(api.items("/events").get(25));
    }

    @Test
    void aPageThatIsCutForItsSizeLosesNothing() {
        crossTheFence(5);
        var feed = new FeedReader(test.memory.rows, new History(test.memory.rows, clock, Duration.ofDays(90)), clock);

        var room = new AtomicInteger(3);
        FeedReader.Progress cut = feed.read(
                Visibility.allOf(Authenticator.DEFAULT_OWNER), null, 100, event -> room.decrementAndGet() >= 0);

        assertThat(cut.isCaughtUp()).isFalse();
        reader.cursor = cut.cursor();
        assertThat(reader.catchUp(api::get)).isEqualTo(api.items("/events").subList(3, 5));
    }

    @Test
    void aBatchOfMoreThanAPageStaysInOrder() {
        for (int i = 0; i < 2_100; i++) {
            clock.advance(Duration.ofSeconds(20));
            report("van", i % 2, clock.nowMillis());
        }
        test.dispatcher.dispatch(test.evaluateAndTakeOutboxes());

        assertThat(column(new FeedFollower("limit=1000").catchUp(api::get), "id"))
                .hasSize(2_100)
                .isEqualTo(api.column("/events?limit=1000", "id"));
    }

    @Test
    void anErasureLeavesNothingOfTheAssetAndReadersGoOn() {
        report("private-van", 0, clock.nowMillis());
        test.drain();
        reader.catchUp(api::get);
        report("private-van", 1, clock.nowMillis() + 1_000);
        crossTheFence(2);
        api.ok("DELETE", "/assets/private-van?erase=true", "");
        test.pass(Duration.ofMinutes(2), Duration.ofMinutes(1));

        assertThat(column(reader.catchUp(api::get), "asset_id")).containsExactly("van", "van");
        assertThat(new FeedFollower("consumer=acme").catchUp(api::get)).hasSize(2);
        assertThat(test.memory.rows.values(Table.EVENTS))
                .noneMatch(value -> new String(value, ISO_8859_1).contains("private"));
    }

    @Test
    void aCursorThatIsOlderThanTheHistoryIsGone() {
        reader.catchUp(api::get);
        clock.advance(Duration.ofDays(91));

        assertGone("older than the history");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReaderThatFallsBehindTheHistoryIsTold(boolean isEvicted) {
        crossTheFence(30);
        reader.take(api.get(reader.nextTarget()));
        clock.advance(Duration.ofDays(60));
        reader.take(api.get(reader.nextTarget()));
        clock.advance(Duration.ofDays(32));
        if (isEvicted) {
            evict();
        }

        assertGone("older than the history");
        assertThat(new FeedFollower("").catchUp(api::get)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQuietFeedGoesOnAfterItsEventsHaveExpired(boolean isEvicted) {
        crossTheFence(20);
        for (int month = 0; month < 4; month++) {
            reader.catchUp(api::get);
            clock.advance(Duration.ofDays(30));
        }
        if (isEvicted) {
            evict();
        }
        crossTheFence(3);

        List<JsonNode> kept = api.items("/events");
        assertThat(reader.catchUp(api::get)).isNotEmpty().isEqualTo(kept);
        assertThat(new FeedFollower("limit=1").catchUp(api::get)).isEqualTo(kept);
    }

    @ParameterizedTest
    @CsvSource({"0,3,0", "0,3,5", "2,3,0", "2,3,5", "2,30,0", "2,3,50", "25,30,70"})
    void aCursorThatIsNewerThanARestoredBackupIsGone(int backedUp, int lost, int since) {
        crossTheFence(backedUp);
        var older = new FeedFollower("");
        older.catchUp(api::get);
        List<Row> backup = feedRows();
        crossTheFence(lost);
        reader.catchUp(api::get);
        feedRows().forEach(row -> test.memory.rows.write(RowWrite.delete(row.key())));
        backup.forEach(row -> test.memory.rows.write(RowWrite.put(row)));
        crossTheFence(since);

        assertGone("backup");
        assertThat(older.catchUp(api::get)).hasSize(since);
    }

    @Test
    void aReaderGoesOnInOrderAfterAMoveToAStoreThatSpreadsItsWrites() {
        var unspread = (RowStore) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {RowStore.class},
                (proxy, method, args) ->
                        method.getName().equals("limitsEachPartition") ? false : method.invoke(test.memory.rows, args));
        Backend real = test.backend;
        var before = new Service(
                new Backend(
                        real.stream(),
                        real.assets(),
                        unspread,
                        real.blobs(),
                        real.queue(),
                        real.telemetry(),
                        real.clock(),
                        real.settings()),
                null);
        for (int i = 0; i < 10; i++) {
            clock.advance(Duration.ofSeconds(1));
            report("van", i % 2, clock.nowMillis());
            before.dispatcher().dispatch(test.evaluateAndTakeOutboxes());
        }
        assertThat(feedRows())
                .singleElement()
                .matches(row -> row.key().partition().startsWith("feed0"));
        reader.take(api.get(reader.nextTarget()));
        // The first machine's clock was ahead.
        clock.advance(Duration.ofSeconds(-8));
        report("van", 0, clock.nowMillis() + 9_000);
        test.drain();

        assertThat(reader.catchUp(api::get)).isEqualTo(api.items("/events").subList(7, 11));
    }

    @Test
    void aCaughtUpPollIsOneRead() {
        crossTheFence(50);
        reader.catchUp(api::get);
        List<String> calls = new ArrayList<>();
        var watched = new ApiClient(
                new Service(Interposed.backend(test.backend, calls::add), TestService.ADMIN_KEY).wholeApi(),
                TestService.ADMIN_KEY);

        assertThat(reader.catchUp(watched::get)).isEmpty();
        assertThat(calls).containsExactly("getAll");
    }

    @Test
    void aCursorServesOnlyItsOwnFeed() {
        crossTheFence(1);
        reader.catchUp(api::get);
        ApiClient stranger = test.clientFor("other", Scope.READ);

        assertThat(api.call("GET", reader.nextTarget() + "&consumer=acme", "").detail())
                .contains("another owner's or consumer's");
        assertThat(stranger.call("GET", reader.nextTarget(), "").status()).isEqualTo(400);
        assertThat(new FeedFollower("").catchUp(stranger::get)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"cursor=!,cursor", "cursor=AwAA,cursor", "start=then,start", "limit=0,limit", "since=0,since"})
    void namesABadParameter(String query, String field) {
        ApiClient.Reply reply = api.call("GET", "/events/feed?" + query, "");

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.json().get("field").asText()).isEqualTo(field);
    }

    private void crossTheFence(int times) {
        for (int i = 0; i < times; i++) {
            moveTo(plot++ % 2);
        }
    }

    private void assertGone(String why) {
        ApiClient.Reply reply = api.call("GET", reader.nextTarget(), "");
        assertThat(reply.status()).isEqualTo(410);
        assertThat(reply.detail()).contains(why);
    }

    private List<Row> feedRows() {
        return new FeedName(Authenticator.DEFAULT_OWNER, null)
                .lanes().stream()
                        .map(lane -> RowRange.after(Table.EVENTS, lane.partition(), null))
                        .flatMap(range -> test.memory.rows.range(range, Integer.MAX_VALUE).stream())
                        .toList();
    }

    private void evict() {
        feedRows().stream()
                .filter(row -> row.evictAtMillis() <= clock.nowMillis())
                .forEach(row -> test.memory.rows.write(RowWrite.delete(row.key())));
    }

    private static List<String> column(List<JsonNode> events, String member) {
        return events.stream().map(event -> event.get(member).asText()).toList();
    }
}
