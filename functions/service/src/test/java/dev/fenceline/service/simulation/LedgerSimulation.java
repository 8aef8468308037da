package dev.fenceline.service.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.Ping;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.RandomTrip;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.SlowVisits;
import dev.fenceline.service.testing.SubscribersCopy;
import dev.fenceline.service.testing.Tracked;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tracks arrive late, reversed and twice, records are parked and put back, and assets are removed and erased, all under
 * faults. Once those stop, the visits must be those of the plain rules, whatever the order was. With edits, the assets
 * are live and someone changes the fences and tags meanwhile, and the visits must be those of {@link PlainPast}.
 */
public final class LedgerSimulation {
    private static final List<String> ORDINARY = List.of("a", "b");
    private static final String REMOVED = "removed";
    public static final String ERASED = "erased-asset";

    /** Within a second, edits come first and pings later, so that none is on its way during a save. */
    private static final int EDIT_OFFSET_MILLIS = 200;

    private static final int SEND_OFFSET_MILLIS = 700;

    private final Random script;
    private final Chaos chaos;
    private final RandomTrip trip;
    private final Deployment deployment;

    /** Null if nothing is edited. */
    private final RandomEditor editor;

    LedgerSimulation(long seed, int pingCount, boolean withEdits, Chaos chaos, Sabotage sabotage) {
        this(seed, pingCount, withEdits, chaos, sabotage, settings -> new Cluster(chaos, sabotage, settings, true));
    }

    public LedgerSimulation(
            long seed, int pingCount, boolean withEdits, Chaos chaos, Function<Settings, Deployment> deploy) {
        this(seed, pingCount, withEdits, chaos, Sabotage.NONE, deploy);
    }

    private LedgerSimulation(
            long seed,
            int pingCount,
            boolean withEdits,
            Chaos chaos,
            Sabotage sabotage,
            Function<Settings, Deployment> deploy) {
        script = new Random(seed * 0x9E3779B97F4A7C15L + 1);
        this.chaos = chaos;
        trip = RandomTrip.of(script, pingCount, false);
        deployment = deploy.apply(Settings.DEFAULTS.withAssetTtl(trip.assetTtl()));
        editor = withEdits ? new RandomEditor(script, trip, deployment, sabotage) : null;
    }

    /** Returns how many events there were of each type. */
    public Map<String, Long> run() {
        Subscribers.subscribe(deployment, Subscribers.ALL.subList(0, 1));
        if (editor == null) {
            playOldTracks();
        } else {
            playLiveWithEdits();
        }
        chaos.setCalm(true);
        deployment.redrive();
        settle();
        SubscribersCopy.assertAgrees(deployment.observer());
        if (editor != null) {
            setClock(trip.last().timeMillis() + SEND_OFFSET_MILLIS);
        }
        ORDINARY.forEach(asset -> send(asset, List.of(trip.last())));
        settle();
        ORDINARY.forEach(this::checkVisitsFollowFromTheTrack);
        SubscribersCopy.assertAgrees(deployment.observer());
        checkNothingIsLeftOfTheErased();
        List<JsonNode> events = deployment.observer().items("/events?limit=1000");
        assertThat(deployment.subscribers().received(Subscribers.ALL.get(0)).stream()
                        .filter(event -> !event.assetId().equals(ERASED))
                        .map(Event::id))
                .as("webhooks")
                .containsExactlyInAnyOrderElementsOf(
                        events.stream().map(event -> event.get("id").asText()).toList());
        assertThat(deployment.stores().blobs().list("parked/"))
                .as("parked records")
                .isEmpty();
        return events.stream()
                .collect(Collectors.groupingBy(event -> event.get("event_type").asText(), Collectors.counting()));
    }

    private void playOldTracks() {
        deployment.request("POST", "/fences", Samples.collection(trip.features().stream()));
        chaos.rival = this::race;
        Map<String, Deque<List<Ping>>> requests = new TreeMap<>();
        Stream.concat(ORDINARY.stream(), Stream.of(REMOVED, ERASED))
                .forEach(asset -> requests.put(asset, new ArrayDeque<>(trip.requests(script))));
        int removalStep = script.nextInt(requests.get(REMOVED).size());
        for (int step = 0; !requests.isEmpty(); step++) {
            requests.forEach((asset, left) -> send(asset, left.remove()));
            if (step == removalStep) {
                deployment.request("DELETE", "/assets/" + REMOVED, "");
            }
            if (requests.containsKey(ERASED) && (requests.get(ERASED).isEmpty() || script.nextInt(8) == 0)) {
                requests.remove(ERASED);
                deployment.request("DELETE", "/assets/" + ERASED + "?erase=true", "");
            }
            requests.values().removeIf(Deque::isEmpty);
            deployment.advance(Duration.ofSeconds(RandomTrip.pick(script, 1, 1, 11, 11, 70, 400)));
            work();
        }
    }

    private void playLiveWithEdits() {
        long startMillis = trip.pings().get(0).timeMillis();
        long endMillis = trip.pings().get(trip.pings().size() - 1).timeMillis();
        chaos.setCalm(true);
        setClock(startMillis - 100_000);
        editor.drawFences();
        setClock(startMillis + SEND_OFFSET_MILLIS);
        List<String> assets =
                Stream.concat(ORDINARY.stream(), Stream.of(REMOVED, ERASED)).toList();
        assets.forEach(asset -> send(asset, trip.pings().subList(0, 1)));
        deployment.drain();
        chaos.setCalm(false);
        chaos.rival = this::race;

        NavigableMap<Long, List<Runnable>> steps = new TreeMap<>();
        BiConsumer<Long, Runnable> plan = (atMillis, step) ->
                steps.computeIfAbsent(atMillis, at -> new ArrayList<>()).add(step);
        LongSupplier anySecond = () -> startMillis + 1000 * script.nextLong(1, (endMillis - startMillis) / 1000 + 600);
        long erasureMillis = anySecond.getAsLong() + EDIT_OFFSET_MILLIS;
        for (String asset : assets) {
            trip.arrivals(script).forEach((atMillis, pings) -> {
                if (!asset.equals(ERASED) || atMillis + SEND_OFFSET_MILLIS < erasureMillis) {
                    plan.accept(atMillis + SEND_OFFSET_MILLIS, () -> send(asset, pings));
                }
            });
        }
        for (int edits = 1 + script.nextInt(10); edits > 0; edits--) {
            long atMillis = anySecond.getAsLong();
            // Some come so soon after another that its correction is half done.
            for (int burst = RandomTrip.pick(script, 1, 1, 2, 3); burst > 0; burst--) {
                plan.accept(atMillis + EDIT_OFFSET_MILLIS, () -> editor.edit(ORDINARY));
                atMillis += 1000L * RandomTrip.pick(script, 1, 1, 2, 12);
            }
        }
        plan.accept(
                anySecond.getAsLong() + EDIT_OFFSET_MILLIS,
                () -> deployment.request("DELETE", "/assets/" + REMOVED, ""));
        plan.accept(erasureMillis, () -> deployment.request("DELETE", "/assets/" + ERASED + "?erase=true", ""));
        steps.forEach((atMillis, due) -> {
            setClock(atMillis);
            due.forEach(Runnable::run);
            work();
        });
    }

    private void setClock(long millis) {
        deployment.advance(Duration.ofMillis(millis - deployment.nowMillis()));
    }

    private void send(String asset, List<Ping> pings) {
        assertThat(deployment
                        .request("POST", "/locations", Tracked.updates(asset, pings))
                        .status())
                .isEqualTo(202);
    }

    /** Each stage runs only now and then, so that dispatch falls behind the evaluator. */
    private void work() {
        for (Runnable stage : List.<Runnable>of(
                deployment::sweep,
                deployment::evaluate,
                deployment::dispatch,
                deployment::evaluate,
                () -> deployment.send(15))) {
            if (chaos.random.nextInt(3) > 0) {
                stage.run();
            }
        }
        if (chaos.strikes(Fault.REDRIVE, 6)) {
            deployment.redrive();
        }
    }

    private void race() {
        if (deployment.hasIdleProcess()) {
            chaos.count(Fault.RACING_WORKER);
            (chaos.random.nextBoolean() ? (Runnable) deployment::evaluate : (Runnable) deployment::dispatch).run();
        }
    }

    private void settle() {
        for (int round = 0;
                round < 3
                        || deployment
                                .observer()
                                .column("/assets?expired=true", "settled")
                                .contains("false")
                        || hasUnsettledRevision();
                round++) {
            assertThat(round).as("rounds until every asset has settled").isLessThan(40);
            deployment.drain();
            deployment.advance(Duration.ofSeconds(round < 20 ? 11 : 60));
            deployment.sweep();
        }
        deployment.drain();
    }

    private boolean hasUnsettledRevision() {
        return editor != null
                && editor.past.fenceIds().stream()
                        .anyMatch(id -> deployment
                                .observer()
                                .column("/fences/" + id + "/revisions", "settled")
                                .contains("false"));
    }

    private void checkVisitsFollowFromTheTrack(String asset) {
        List<Ping> track = Tracked.track(deployment.observer(), asset);
        assertThat(track.stream().map(ping -> ping.withHeardUntilMillis(0)))
                .as("track of " + asset)
                .containsExactlyElementsOf(Stream.concat(trip.pings().stream(), Stream.of(trip.last()))
                        .toList());
        long ttlMillis = trip.assetTtl().toMillis();
        assertThat(editor == null ? Tracked.visits(deployment.observer(), asset) : visitsWithConsumers(asset))
                .as("visits of " + asset)
                .containsExactlyInAnyOrderElementsOf(
                        editor == null
                                ? new SlowVisits(trip.fences(), track, ttlMillis).visits
                                : editor.past.visits(asset, track, ttlMillis));
    }

    /** In the form of {@link PlainPast#visits}. All events of a visit must have gone to one consumer. */
    private List<String> visitsWithConsumers(String asset) {
        List<JsonNode> events = new ArrayList<>(deployment.observer().items("/events?limit=1000&asset_id=" + asset));
        events.sort(Comparator.comparingLong(event -> event.get("sequence").asLong()));
        Map<String, String> consumers = new HashMap<>();
        for (JsonNode event : events) {
            String consumer = event.at("/consumers/0").asText();
            String type = event.get("event_type").asText();
            if (type.equals("enter")) {
                consumers.put(event.get("visit_id").asText(), consumer);
            }
            JsonNode knownId = type.equals("exit") ? event.get("visit_id") : event.at("/before/id");
            if (knownId.isTextual()) {
                assertThat(consumer).as("the consumer of %s", event).isEqualTo(consumers.get(knownId.asText()));
            }
            consumers.put(event.at("/after/id").asText(), consumer);
        }
        return deployment.observer().items("/visits?limit=1000&asset_id=" + asset).stream()
                .map(visit -> Stream.of("fence_id", "arrival", "departure", "began_by", "ended_by", "last_ping_at")
                                .map(name -> visit.path(name).asText("null"))
                                .collect(Collectors.joining(" "))
                        + " " + consumers.get(visit.get("id").asText()))
                .toList();
    }

    private void checkNothingIsLeftOfTheErased() {
        for (String list :
                List.of("/events?asset_id=" + ERASED, "/visits?asset_id=" + ERASED, "/assets/" + ERASED + "/track")) {
            assertThat(deployment.observer().items(list)).as(list).isEmpty();
        }
        for (Table table : List.of(Table.EVENTS, Table.VISITS, Table.DELIVERIES)) {
            assertThat(deployment.storedValues(table).stream().map(value -> new String(value, UTF_8)))
                    .as("rows of " + table)
                    .noneMatch(value -> value.contains(ERASED));
        }
    }
}
