package dev.fenceline.service.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** One van parks in a job's fence and goes silent, and another never reports, while every kind of fault strikes. */
public final class TimerSimulation {
    /** As "asset type second". */
    public static final List<String> EXPECTED = List.of(
            "absent missed 300",
            "parked enter 100",
            "parked dwell 160",
            "parked offline 200",
            "parked exit 300",
            "parked online 900",
            "parked offline 1100");

    private final Chaos chaos;
    private final Deployment deployment;
    private final long startMillis;

    TimerSimulation(Chaos chaos) {
        this(chaos, settings -> new Cluster(chaos, Sabotage.NONE, settings, false));
    }

    public TimerSimulation(Chaos chaos, Function<Settings, Deployment> deploy) {
        this.chaos = chaos;
        deployment = deploy.apply(Settings.DEFAULTS.withOfflineAfter(Duration.ofSeconds(200)));
        startMillis = deployment.nowMillis();
    }

    public List<String> run() {
        deployment.request(
                "POST",
                "/fences",
                Samples.fence(
                        "job",
                        0,
                        "'assets':['parked','absent'],'expect_visit':true,'dwell_seconds':60,'active_from':" + iso(100)
                                + ",'active_until':" + iso(300) + ",'delete_at':" + iso(800)));
        chaos.rival = () -> {
            if (deployment.hasIdleProcess()) {
                (chaos.random.nextBoolean() ? (Runnable) deployment::evaluate : (Runnable) deployment::sweep).run();
            }
        };
        for (int second = 0; second < 1800; second += 50) {
            chaos.setCalm(second >= 1200);
            if (second == 0 || second == 900) {
                deployment.request(
                        "POST", "/locations", Samples.updates(Samples.ping("parked", 0, deployment.nowMillis())));
            }
            Stream.<Runnable>of(deployment::sweep, deployment::evaluate, deployment::dispatch)
                    .filter(stage -> chaos.random.nextInt(3) > 0)
                    .forEach(Runnable::run);
            deployment.advance(Duration.ofSeconds(50));
        }
        deployment.sweep();
        deployment.drain();
        assertThat(deployment.observer().items("/fences"))
                .as("fences after delete_at")
                .isEmpty();
        return deployment.observer().items("/events").stream()
                .sorted(Comparator.comparing(
                                (JsonNode event) -> event.get("asset_id").asText())
                        .thenComparingLong(event -> event.get("sequence").asLong()))
                .map(event -> event.get("asset_id").asText() + " "
                        + event.get("event_type").asText() + " "
                        + (Instant.parse(event.get("occurred_at").asText()).toEpochMilli() - startMillis) / 1000)
                .toList();
    }

    private String iso(int second) {
        return "'" + Times.iso(startMillis + 1000L * second) + "'";
    }
}
