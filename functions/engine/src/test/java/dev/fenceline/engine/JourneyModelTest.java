package dev.fenceline.engine;

import static dev.fenceline.engine.FenceRules.DEFAULTS;
import static dev.fenceline.engine.Journey.IN;
import static dev.fenceline.engine.Journey.OUT;
import static dev.fenceline.engine.Journey.YARD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Step.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class JourneyModelTest {
    private static final long TTL_MILLIS = 1_000_000;

    /** One call of a judge, which can be made again. */
    private interface Call {
        Step on(Judge judge, AssetState state);
    }

    @Property(tries = 400, seed = "10", shrinking = ShrinkingMode.OFF)
    void journeysMatchTheModelWholeOrInSteps(@ForAll Random random) {
        Site site = Site.random(random);
        FenceSet fences = new FenceSet();
        SlowJudge model = new SlowJudge(TTL_MILLIS);
        Judge whole = new Judge(TTL_MILLIS).withMaxSpeedKph(0);
        int limit = random.nextInt(1, 4);
        Judge stepwise = new Judge(TTL_MILLIS, limit).withMaxSpeedKph(0);
        AssetState state = AssetState.NEW;
        Ping last = new Ping(site.lon(), site.lat(), Journey.START_MILLIS, 0);
        for (int turn = 0; turn < 80; turn++) {
            int choice = random.nextInt(40);
            if (turn < 10 || choice < 6) {
                edit(random, site, turn + 1, fences, model);
                continue;
            }
            long clock = last.timeMillis() + 1000L * pick(random, -5, 0, 0, 10, 10, 10, 30, 30, 100, 300, 610, 1100);
            Call call;
            model.log.clear();
            if (choice == 6) {
                call = (judge, from) -> judge.remove("van", from, clock, fences);
                model.remove(clock);
            } else if (choice < 12) {
                call = (judge, from) -> judge.advance("van", from, clock, fences);
                model.advance(clock, Long.MAX_VALUE);
            } else {
                Site place =
                        choice < 24 ? new Site(last.lon(), last.lat()).within(random, 30) : site.within(random, 350);
                Ping ping = choice == 12
                        ? last
                        : new Ping(place.lon(), place.lat(), clock, pick(random, 0, 0, 0, 0, 10, 60, 101, 250));
                call = (judge, from) -> judge.ping("van", from, ping, fences);
                model.ping(ping);
                last = ping;
            }
            Step step = call.on(whole, state);
            assertThat(Change.of(step.transitions())).isEqualTo(model.log).allMatch(event -> event.stayMillis() >= 0);
            assertThat(step.state().stays()).isEqualTo(model.stays());
            assertThat(whole.nextDueMillis(step.state(), fences)).isEqualTo(model.nextDueMillis());
            assertThat(inSteps(call, stepwise, limit, state)).isEqualTo(step);
            state = step.state();
        }
    }

    @Test
    void anyCallFinishesAnInterruptedPingFirstEvenAfterAnEdit() {
        Journey journey = Journey.past(DEFAULTS)
                .fence("a", YARD, DEFAULTS)
                .fence("b", YARD, DEFAULTS)
                .ping(0, OUT);
        journey.judge = new Judge(TTL_MILLIS, 1);
        assertThat(journey.ping(1, IN).gives("enter a 1").outcome).isEqualTo(Outcome.UNFINISHED);
        assertThat(journey.ping(0, OUT).outcome).isEqualTo(Outcome.LATE);
        assertThat(journey.judge.nextDueMillis(journey.state, journey.fences)).isEqualTo(Journey.millis(1));
        journey.fences.forget("b");
        journey.ttl(1000).ping(2, OUT).gives("enter a 1", "enter yard 1", "exit a 2", "exit yard 2");
    }

    /** Calls until done, through the stored form, and checks that each state holds just the changes reported so far. */
    private static Step inSteps(Call call, Judge judge, int limit, AssetState start) {
        List<Transition> joined = new ArrayList<>();
        Set<String> inside =
                new TreeSet<>(start.stays().stream().map(Stay::fenceId).toList());
        Step step = new Step(start, List.of(), Outcome.UNFINISHED);
        while (step.outcome() == Outcome.UNFINISHED) {
            step = call.on(judge, AssetState.fromBytes(step.state().toBytes()));
            assertThat(step.transitions()).hasSizeBetween(step.outcome() == Outcome.UNFINISHED ? limit : 0, limit);
            for (Transition event : step.transitions()) {
                assertThat(
                                switch (event.type()) {
                                    case ENTER -> inside.add(event.fenceId());
                                    case EXIT -> inside.remove(event.fenceId());
                                    case DWELL -> inside.contains(event.fenceId());
                                    case CROSS -> !inside.contains(event.fenceId());
                                    default -> false;
                                })
                        .as("%s fits the membership", event)
                        .isTrue();
            }
            assertThat(step.state().stays().stream().map(Stay::fenceId).toList())
                    .isEqualTo(List.copyOf(inside));
            joined.addAll(step.transitions());
        }
        return new Step(step.state(), joined, step.outcome());
    }

    private static void edit(Random random, Site site, long version, FenceSet fences, SlowJudge model) {
        String id = "f" + random.nextInt(12);
        Fence old = model.live.get(id);
        int choice = old == null ? 2 : random.nextInt(3);
        if (choice == 0) {
            fences.retire(id, old.rules());
            model.live.remove(id);
        } else {
            Fence fence = choice == 1
                    ? new Fence(id, old.shape(), rules(random), old.shapeVersion())
                    : new Fence(id, site.within(random, 150).shape(random, 400), rules(random), version);
            fences.put(fence);
            model.put(fence, choice == 2);
        }
        fences.setVersion(version);
    }

    private static FenceRules rules(Random random) {
        double enter = pick(random, 0, 15, 15, 40);
        return new FenceRules(
                pick(random, TriggerOn.BOTH, TriggerOn.BOTH, TriggerOn.ENTER, TriggerOn.EXIT),
                enter,
                2 * enter,
                1000L * pick(random, 0, 0, 30, 400),
                1000L * pick(random, 0, 20, 300, 700),
                random.nextBoolean(),
                pick(random, OnExpiry.values()),
                random.nextInt(8) == 0 ? Set.of(pick(random, "van", "bus")) : null,
                null,
                Schedule.ALWAYS,
                0,
                false,
                0);
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... options) {
        return options[random.nextInt(options.length)];
    }
}
