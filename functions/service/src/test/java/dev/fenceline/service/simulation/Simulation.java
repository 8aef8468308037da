package dev.fenceline.service.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Stay;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.Service;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.delivery.Event;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.pipeline.evaluate.Evaluator;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.stores.ParkedKind;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.testing.FeedFollower;
import dev.fenceline.service.testing.MemoryBackend;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plays a scenario under faults, lets them stop, and checks the invariants. */
public final class Simulation {
    private final Scenario scenario;
    private final Deployment deployment;
    private final Chaos chaos;
    private final boolean withEdits;

    Simulation(long seed, boolean withEdits, Chaos chaos, Sabotage sabotage) {
        this(seed, withEdits, chaos, settings -> new Cluster(chaos, sabotage, settings, false));
    }

    public Simulation(long seed, boolean withEdits, Chaos chaos, Function<Settings, Deployment> deploy) {
        this.deployment = deploy.apply(Scenario.SETTINGS);
        this.scenario = new Scenario(seed, withEdits, chaos, deployment);
        this.chaos = chaos;
        this.withEdits = withEdits;
    }

    /** What {@link #run} must return if nothing is edited. */
    public static List<Event> eventsWithoutFaults(long seed, int steps) {
        return new Simulation(seed, false, Chaos.none(), Sabotage.NONE).run(steps);
    }

    /** Returns the events, by asset and sequence, without their times of publishing, which faults may delay. */
    public List<Event> run(int steps) {
        scenario.play(steps);
        chaos.setCalm(true);
        deployment.drain();
        checkEachAssetIsAtItsLatestPing();
        if (deployment instanceof Cluster cluster) {
            checkEveryPingIsInTheStream(cluster.memory);
        }
        checkOccupancy();
        if (withEdits) {
            checkEditsHold();
        }
        waitOutRetries();
        List<Event> events = publishedEvents();
        checkEvents(events);
        checkEachIsDeliveredInOrderOrListedAsFailed(events);
        checkReplayDeliversTheRest(events);
        BlobStore blobs = deployment.stores().blobs();
        assertThat(blobs.list("parked/").stream().map(name -> blobs.get(name).orElseThrow()))
                .as("parked records")
                .allMatch(data -> Arrays.equals(data, Scenario.POISON))
                .hasSizeGreaterThanOrEqualTo(scenario.poisoned ? ParkedKind.values().length : 0);
        return events.stream().map(Simulation::withoutTimeOfPublishing).toList();
    }

    private void checkEachAssetIsAtItsLatestPing() {
        scenario.acceptedMillis.forEach((asset, times) -> assertThat(
                        stored(deployment.stores().assets(), asset).state().latestTimeMillis())
                .as("latest ping of " + asset)
                .isEqualTo(times.last()));
    }

    /** Each accepted ping is in the stream, and the asset is where one undisturbed pass over that stream leaves it. */
    private void checkEveryPingIsInTheStream(MemoryBackend memory) {
        List<Evaluator.Received> stream = memory.stream.from(0).stream()
                .filter(each -> !Arrays.equals(each.data(), Scenario.POISON))
                .toList();
        List<AssetRecord> records =
                stream.stream().map(each -> AssetRecord.fromBytes(each.data())).toList();
        var undisturbed = new MemoryBackend();
        assertThat(new Service(undisturbed.backend(Scenario.SETTINGS), null)
                        .evaluator()
                        .evaluate(stream))
                .isEqualTo(stream.size());
        scenario.acceptedMillis.forEach((asset, times) -> {
            assertThat(records.stream()
                            .filter(record -> record.key().asset().equals(asset))
                            .flatMap(record -> record.pings().stream())
                            .map(Ping::timeMillis))
                    .as("stored pings of " + asset)
                    .containsAll(times);
            assertThat(stored(memory.assets, asset).latePings())
                    .as("late pings of " + asset)
                    .isEqualTo(stored(undisturbed.assets, asset).latePings());
        });
    }

    private void checkOccupancy() {
        for (String fence : scenario.fences.keySet()) {
            assertThat(deployment.observer().column("/fences/" + fence + "/assets", "asset_id"))
                    .as("occupants of " + fence)
                    .isEqualTo(scenario.acceptedMillis.keySet().stream()
                            .filter(asset -> fencesOf(asset).contains(fence))
                            .toList());
        }
    }

    /** No acknowledged edit was lost, and every process judges by the last of them. */
    private void checkEditsHold() {
        assertThat(deployment.observer().column("/fences", "id"))
                .as("fences")
                .containsExactlyElementsOf(scenario.fences.keySet());
        for (int plot = 0; plot < Scenario.PLOTS; plot++) {
            for (int pings = 0; pings < 2; pings++) {
                deployment.advance(Duration.ofMinutes(1));
                deployment.request(
                        "POST", "/locations", Samples.updates(Samples.ping("a", plot, deployment.nowMillis())));
                deployment.drain();
            }
            int here = plot;
            assertThat(fencesOf("a"))
                    .as("fences on plot " + plot)
                    .containsExactlyInAnyOrderElementsOf(scenario.fences.keySet().stream()
                            .filter(id -> scenario.fences.get(id) == here)
                            .toList());
        }
    }

    /** Also lets every asset expire. Subscribers that are down stay down for as long as they meant to. */
    private void waitOutRetries() {
        for (int round = 0; round < 3 || hasWebhooksWaiting(); round++) {
            assertThat(round).as("rounds until no webhook waits").isLessThan(200);
            deployment.advance(Duration.ofMinutes(40));
            deployment.sweep();
            deployment.drain();
        }
    }

    private boolean hasWebhooksWaiting() {
        return deployment.hasQueuedMessages()
                || !deployment
                        .observer()
                        .items("/deliveries?status=pending&limit=1000")
                        .isEmpty();
    }

    private void checkEvents(List<Event> events) {
        assertThat(events.stream().map(Event::id)).as("event ids").doesNotHaveDuplicates();
        assertThat(deployment.observer().column("/events?limit=1000", "id").stream()
                        .sorted()
                        .toList())
                .as("history")
                .isEqualTo(events.stream().map(Event::id).sorted().toList());
        assertThat(new FeedFollower("limit=1000")
                        .catchUp(deployment.observer()::get).stream()
                                .distinct()
                                .sorted(Comparator.comparing(
                                        event -> event.get("asset_id").asText()))
                                .map(event -> event.get("id").asText()))
                .as("feed")
                .containsExactlyElementsOf(events.stream().map(Event::id).toList());
        Set<List<String>> inside = new HashSet<>();
        for (Event event : events) {
            List<String> stay = List.of(event.assetId(), event.fenceId());
            boolean alternates = switch (event.eventType()) {
                case ENTER -> inside.add(stay);
                case EXIT -> inside.remove(stay);
                case DWELL -> inside.contains(stay);
                case CROSS -> !inside.contains(stay);
                default -> false;
            };
            assertThat(alternates).as("membership alternates at %s", event).isTrue();
            assertThat(event.reason() != Reason.FENCE_REMOVED || scenario.everDeleted.contains(event.fenceId()))
                    .as("a real removal at %s", event)
                    .isTrue();
        }
        assertThat(inside).as("stays left after every asset expired").isEmpty();
    }

    private void checkEachIsDeliveredInOrderOrListedAsFailed(List<Event> events) {
        for (Subscription subscription : Subscribers.ALL) {
            Set<String> failed = Set.copyOf(deployment
                    .observer()
                    .column("/deliveries?status=failed&limit=1000&subscription_id=" + subscription.id(), "event_id"));
            // The sort is stable, so each asset's events stay in their order of arrival.
            assertThat(deployment.subscribers().received(subscription).stream()
                            .filter(event -> !failed.contains(event.id()))
                            .sorted(Comparator.comparing(Event::assetId))
                            .toList())
                    .as("webhooks of " + subscription.id())
                    .isEqualTo(events.stream()
                            .filter(event -> selects(subscription, event) && !failed.contains(event.id()))
                            .toList());
        }
        assertThat(deployment
                        .observer()
                        .items("/deliveries?status=failed&subscription_id="
                                + Subscribers.ALL.get(0).id()))
                .as("failures of the healthy subscriber")
                .isEmpty();
    }

    /** The first replay runs under faults again. */
    private void checkReplayDeliversTheRest(List<Event> events) {
        for (boolean calm : List.of(false, true)) {
            deployment.subscribers().recover();
            chaos.setCalm(calm);
            Subscribers.ALL.forEach(each -> deployment.request("POST", "/subscriptions/" + each.id() + "/replay", ""));
            deployment.send(30);
            chaos.setCalm(true);
            waitOutRetries();
        }
        for (Subscription subscription : Subscribers.ALL) {
            assertThat(Set.copyOf(deployment.subscribers().received(subscription)))
                    .as("webhooks of %s after replay", subscription.id())
                    .isEqualTo(events.stream()
                            .filter(event -> selects(subscription, event))
                            .collect(Collectors.toSet()));
        }
        assertThat(deployment.observer().items("/deliveries?status=failed"))
                .as("failures after replay")
                .isEmpty();
    }

    /** By asset and sequence. Only the cluster keeps every outbox, against which its history can then be checked. */
    private List<Event> publishedEvents() {
        Stream<Event> events = deployment instanceof Cluster cluster
                ? cluster.memory.assets.outboxesFrom(0).stream()
                        .filter(data -> !Arrays.equals(data, Scenario.POISON))
                        .flatMap(data -> Outbox.fromBytes(data).published().stream())
                        .map(Event::of)
                : deployment.observer().items("/events?limit=1000").stream()
                        .map(event -> StoredJson.read(Json.bytes(event), Event.class))
                        .sorted(Comparator.comparingLong(Event::sequence));
        return events.sorted(Comparator.comparing(Event::assetId)).toList();
    }

    private static Event withoutTimeOfPublishing(Event event) {
        ObjectNode body = StoredJson.read(Json.bytes(event), ObjectNode.class);
        body.remove("published_at");
        return StoredJson.read(Json.bytes(body), Event.class);
    }

    private static boolean selects(Subscription subscription, Event event) {
        Subscription.Selectors selectors = subscription.selectors();
        return (selectors.consumer() == null || event.consumers().contains(selectors.consumer()))
                && (selectors.eventTypes() == null || selectors.eventTypes().contains(event.eventType()));
    }

    private List<String> fencesOf(String asset) {
        return stored(deployment.stores().assets(), asset).state().stays().stream()
                .map(Stay::fenceId)
                .toList();
    }

    private static TrackedAsset stored(AssetStore assets, String asset) {
        return TrackedAsset.fromBytes(assets.read(List.of(new AssetKey(Authenticator.DEFAULT_OWNER, asset)))
                .found()
                .get(0)
                .state());
    }
}
