package dev.fenceline.local.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.local.client.ServiceClient;
import dev.fenceline.local.client.ServiceFailure;
import dev.fenceline.local.stack.DeployedStack;
import dev.fenceline.service.port.ServiceClock;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Consumer;

/** Sends one ping of a scratch owner through a running service, and follows it from stage to stage. */
final class Probe {
    static final String OWNER = DeployedStack.PROBE_OWNER;
    private static final long POLL_MILLIS = 500;

    private enum Stage {
        ADMIN("It saved a fence.", "See AdminLogs. Lambda's own refusals show only in ApiLogs."),
        INGEST("It took a ping.", "See IngestLogs, and whether PingStream is throttled."),
        EVALUATE("It judged the ping.", "See EvaluateLogs, and the state and last result of EvaluateMapping."),
        DISPATCH("The enter is in the history.", "See DispatchLogs, and the state and last result of DispatchMapping."),
        SWEEP("A timer fired.", "See SweepLogs, and whether the rule SweepFunctionEachMinute is enabled.");

        final String success;
        final String advice;

        Stage(String success, String advice) {
            this.success = success;
            this.advice = advice;
        }
    }

    private final ServiceClient api;
    private final Duration patience;

    /** Of both the fence and the asset, so that two probes at once do not meet. */
    private final String id = Ids.random("probe-");

    /** @param patience for each stage */
    Probe(ServiceClient api, Duration patience) {
        this.api = api;
        this.patience = patience;
    }

    /** Stops at the first stage that fails, and then removes what it made. */
    void run(Consumer<Finding> report) {
        for (Stage stage : Stage.values()) {
            Finding finding = check(stage);
            report.accept(finding);
            if (finding.level() == Finding.Level.FAILED) {
                if (stage == Stage.ADMIN) {
                    return;
                }
                break;
            }
        }
        try {
            api.call("DELETE", "/fences/" + id);
            api.call("DELETE", "/assets/" + id + "?erase=true");
        } catch (ServiceFailure e) {
            report.accept(new Finding(
                    Finding.Level.WARNING,
                    "clean-up",
                    "'" + id + "' may be left with the owner " + OWNER + ". " + e.getMessage()));
        }
    }

    private Finding check(Stage stage) {
        String name = stage.name().toLowerCase(Locale.ROOT);
        long deadlineMillis = ServiceClock.SYSTEM.nowMillis() + patience.toMillis();
        try {
            while (!hasWorked(stage)) {
                if (ServiceClock.SYSTEM.nowMillis() > deadlineMillis) {
                    return new Finding(
                            Finding.Level.FAILED,
                            name,
                            "Nothing came of it in " + patience.toSeconds() + " s. " + stage.advice);
                }
                ServiceClock.SYSTEM.sleep(POLL_MILLIS);
            }
            return new Finding(Finding.Level.OK, name, stage.success);
        } catch (ServiceFailure e) {
            // It is admin that answers the questions about the later stages.
            Stage asked = stage == Stage.INGEST ? stage : Stage.ADMIN;
            return new Finding(
                    Finding.Level.FAILED, asked.name().toLowerCase(Locale.ROOT), e.getMessage() + " " + asked.advice);
        }
    }

    private boolean hasWorked(Stage stage) {
        return switch (stage) {
            case ADMIN -> post("/fences", """
                    {"type": "Feature", "id": "ID", "geometry": {"type": "Point", "coordinates": [10, 50]},
                     "properties": {"radius_meters": 500, "dwell_seconds": 1, "assets": ["ID"]}}""");
            // With a slash, as some phone apps send it, because the gateway routes that apart.
            case INGEST -> post("/locations/", """
                    {"updates": [{"device_id": "ID", "lat": 50, "lng": 10}]}""");
            case EVALUATE -> assetExists();
            case DISPATCH -> hasEvent("enter");
            case SWEEP -> hasEvent("dwell");
        };
    }

    private boolean post(String path, String json) {
        api.call("POST", path, json.replace("ID", id).getBytes(UTF_8));
        return true;
    }

    private boolean assetExists() {
        try {
            return api.call("GET", "/assets/" + id).has("id");
        } catch (ServiceFailure e) {
            if (e.status() == 404) {
                return false;
            }
            throw e;
        }
    }

    private boolean hasEvent(String type) {
        return api.call("GET", "/events?asset_id=" + id)
                .findValuesAsText("event_type")
                .contains(type);
    }
}
