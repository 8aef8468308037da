package dev.fenceline.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One asset's trip round {@link Site#HOME}, told in metres and seconds. Its state is stored between steps. */
final class Journey {
    static final long START_MILLIS = 1_750_000_000_000L;

    /** A kilometre square whose east side runs through the origin, so that a ping's depth is minus its easting. */
    static final Shape YARD = Site.area(Site.HOME.box(-1000, -500, 0, 500));

    static final double IN = -400;
    static final double OUT = 900;

    final FenceSet fences = new FenceSet();
    final List<Transition> transitions = new ArrayList<>();
    AssetState state = AssetState.NEW;
    Step.Outcome outcome = Step.Outcome.DONE;
    /** Journeys skip the driving, so the jump rule is off unless a test sets it. */
    Judge judge = new Judge(Judge.DEFAULT_ASSET_TTL_MILLIS).withMaxSpeedKph(0);

    private long version;

    static Journey past(FenceRules yardRules) {
        return new Journey().fence("yard", YARD, yardRules);
    }

    static Journey past(Shape shape) {
        return new Journey().fence("site", shape, FenceRules.DEFAULTS);
    }

    Journey fence(String id, Shape shape, FenceRules rules) {
        fences.put(new Fence(id, shape, rules, ++version));
        return this;
    }

    Journey ttl(long seconds) {
        judge = new Judge(1000 * seconds).withMaxSpeedKph(0);
        return this;
    }

    Journey ping(long second, double eastMeters) {
        return ping(second, Site.HOME.at(eastMeters, 0), 0);
    }

    Journey ping(long second, double eastMeters, double northMeters) {
        return ping(second, Site.HOME.at(eastMeters, northMeters), 0);
    }

    Journey vaguePing(long second, double eastMeters, double accuracyMeters) {
        return ping(second, Site.HOME.at(eastMeters, 0), accuracyMeters);
    }

    Journey ping(long second, LonLat place, double accuracyMeters) {
        return take(
                judge.ping("van", state, new Ping(place.lon(), place.lat(), millis(second), accuracyMeters), fences));
    }

    Journey waitUntil(long second) {
        return take(judge.advance("van", state, millis(second), fences));
    }

    Journey remove(long second) {
        return take(judge.remove("van", state, millis(second), fences));
    }

    static long millis(long second) {
        return START_MILLIS + 1000 * second;
    }

    private Journey take(Step step) {
        state = AssetState.fromBytes(step.state().toBytes());
        outcome = step.outcome();
        transitions.addAll(step.transitions());
        return this;
    }

    /** Each as "type fence second", then the reason unless it is moved, and in brackets if it is not published. */
    Journey gives(String... events) {
        assertThat(transitions.stream().map(Journey::describe)).containsExactly(events);
        return this;
    }

    private static String describe(Transition event) {
        String text = event.type() + " " + event.fenceId() + " " + (event.timeMillis() - START_MILLIS) / 1000
                + (event.reason() == Reason.MOVED ? "" : " " + event.reason());
        return (event.published() ? text : "(" + text + ")").toLowerCase(Locale.ROOT);
    }

    Transition last() {
        return transitions.get(transitions.size() - 1);
    }
}
