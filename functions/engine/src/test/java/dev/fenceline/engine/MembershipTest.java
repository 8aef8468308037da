package dev.fenceline.engine;

import static dev.fenceline.engine.FenceRules.DEFAULTS;
import static dev.fenceline.engine.Journey.IN;
import static dev.fenceline.engine.Journey.OUT;
import static dev.fenceline.engine.Journey.YARD;
import static dev.fenceline.engine.Site.HOME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.engine.Step.Outcome;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MembershipTest {
    @Test
    void entersOnceAndStaysQuietOnTheLine() {
        Journey.past(DEFAULTS)
                .ping(0, IN)
                .ping(60, IN + 9)
                .ping(120, 0)
                .ping(180, 8)
                .ping(240, -8)
                .ping(300, 8)
                .gives("enter yard 0 first_seen");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 47.5, -70, 85})
    void marginsAreTrueMetres(double lat) {
        Site site = new Site(33, lat);
        Journey.past(Site.area(new double[] {32, lat - 0.1, 33, lat - 0.1, 33, lat + 0.1, 32, lat + 0.1}))
                .ping(0, site.at(-14.95, 0), 0)
                .ping(1, site.at(-15.05, 0), 0)
                .ping(2, site.at(24.95, 0), 0)
                .ping(3, site.at(25.05, 0), 0)
                .gives("enter site 1", "exit site 3");
    }

    @Test
    void exitMarginIsRoundAtACorner() {
        Journey.past(DEFAULTS)
                .ping(0, IN)
                .ping(1, 17, 517)
                .ping(2, 18, 518)
                .gives("enter yard 0 first_seen", "exit yard 2");
    }

    @Test
    void withoutMarginsTheLineIsInside() {
        new Journey()
                .fence("box", Site.area(new double[] {1, 1, 2, 1, 2, 2, 1, 2}), DEFAULTS.withMargins(0, 0))
                .ping(0, new LonLat(2.000001, 1.5), 0)
                .ping(1, new LonLat(2, 1.5), 0)
                .ping(2, new LonLat(1, 1), 0)
                .ping(3, new LonLat(1.5, 2), 0)
                .ping(4, new LonLat(1.5, 2.000001), 0)
                .gives("enter box 1", "exit box 4");
    }

    @Test
    void aJumpRoundTheWorldExitsWithTheLengthOfTheStay() {
        Journey journey = Journey.past(DEFAULTS).ping(0, IN).ping(75, new LonLat(-120, -40), 0);
        assertThat(Change.of(List.of(journey.last())).get(0))
                .isEqualTo(new Change(
                        EventType.EXIT,
                        Reason.MOVED,
                        "yard",
                        Journey.millis(75),
                        -120,
                        -40,
                        75_000,
                        Journey.millis(75)));
    }

    @Test
    void nestedFencesAllFireExitsFirstAndEachInIdOrder() {
        Shape east = Shape.circle(HOME.at(OUT, 0), 200);
        Journey.past(DEFAULTS)
                .fence("town", Shape.circle(HOME.at(0, 0), 5000), DEFAULTS)
                .fence("shed", YARD, DEFAULTS)
                .fence("b", east, DEFAULTS)
                .fence("a", east, DEFAULTS)
                .ping(0, 9000)
                .ping(1, IN)
                .ping(2, OUT)
                .gives(
                        "enter shed 1",
                        "enter town 1",
                        "enter yard 1",
                        "exit shed 2",
                        "exit yard 2",
                        "enter a 2",
                        "enter b 2");
    }

    @Test
    void aHoleIsOutside() {
        Journey.past(Site.area(HOME.box(-500, -500, 500, 500), HOME.box(-60, -60, 60, 60)))
                .ping(0, 0)
                .ping(1, 300)
                .ping(2, 0)
                .gives("enter site 1", "exit site 2");
    }

    @Test
    void partsAreOneFenceButEachHasItsOwnEnterMargin() {
        Journey.past(Site.parts(HOME.box(-1000, -500, 0, 500), HOME.box(200, -10, 220, 10)))
                .ping(0, -10)
                .ping(1, 201)
                .ping(2, IN)
                .ping(3, 100)
                .gives("enter site 1", "exit site 3");
    }

    @Test
    void aFortyMetreFenceHasAFiveMetreEnterMargin() {
        Journey.past(Site.area(HOME.box(-20, -20, 20, 20)))
                .ping(0, 15.1)
                .ping(1, 14.9)
                .ping(2, 44.9)
                .ping(3, 45.1)
                .gives("enter site 1", "exit site 3");
    }

    @Test
    void aCircleIsRound() {
        Journey.past(Shape.circle(HOME.at(0, 0), 400))
                .ping(0, 385.05, 0)
                .ping(1, 384.95, 0)
                .ping(2, 0, 424.95)
                .ping(3, 0, 425.05)
                .gives("enter site 1", "exit site 3");
    }

    @Test
    void aCorridorFollowsItsLine() {
        Journey.past(Shape.corridor(HOME.line(-300, 0, 0, 0, 0, 4000), 60))
                .ping(0, -150, 45.1)
                .ping(1, -150, 44.9)
                .ping(2, 84.9, 2000)
                .ping(3, 85.1, 2000)
                .gives("enter site 1", "exit site 3");
    }

    @Test
    void anExitMustOutrunTheAccuracy() {
        Journey.past(DEFAULTS)
                .ping(0, IN)
                .vaguePing(1, 79, 80)
                .vaguePing(2, 1500, 4000)
                .vaguePing(3, 81, 80)
                .gives("enter yard 0 first_seen", "exit yard 3");
    }

    @Test
    void aPoorFixEntersOnlyIfItsWholeCircleIsInside() {
        Journey.past(DEFAULTS)
                .vaguePing(0, IN, 3000)
                .vaguePing(1, -149, 150)
                .vaguePing(2, -151, 150)
                .gives("enter yard 2 first_seen");
        Journey.past(DEFAULTS).vaguePing(0, -20, 100).gives("enter yard 0 first_seen");
    }

    @Test
    void triggerOnHidesEventsButNotMembership() {
        Journey.past(DEFAULTS.withTriggerOn(TriggerOn.EXIT))
                .ping(0, IN)
                .ping(1, OUT)
                .gives("(enter yard 0 first_seen)", "exit yard 1");
        Journey.past(DEFAULTS.withTriggerOn(TriggerOn.ENTER))
                .ping(0, IN)
                .ping(1, OUT)
                .gives("enter yard 0 first_seen", "(exit yard 1)");
    }

    @Test
    void aFenceForOtherAssetsStaysQuiet() {
        Journey.past(DEFAULTS.withAssets(Set.of("bus")))
                .fence("own", YARD, DEFAULTS.withAssets(Set.of("van")))
                .ping(0, IN)
                .gives("enter own 0 first_seen");
    }

    @Test
    void latePingsAndRepeatsChangeNothing() {
        Journey journey = Journey.past(DEFAULTS).ping(10, IN).ping(10, OUT);
        AssetState before = journey.state;
        assertThat(journey.ping(9, IN).outcome).isEqualTo(Outcome.LATE);
        assertThat(journey.ping(10, IN).outcome).isEqualTo(Outcome.REPEAT);
        assertThat(journey.ping(10, OUT).outcome).isEqualTo(Outcome.REPEAT);
        assertThat(journey.state).isEqualTo(before);
        assertThat(journey.transitions)
                .extracting(Transition::sequence)
                .containsExactly(Journey.millis(10), Journey.millis(10) + 1);
        assertThat(journey.judge
                        .advance("van", before, Journey.millis(11), journey.fences)
                        .state())
                .isSameAs(before);
    }

    @Test
    void pingsAtOneInstantAreBounded() {
        Journey journey = Journey.past(DEFAULTS);
        for (int i = 0; i < Judge.MAX_PINGS_PER_INSTANT; i++) {
            assertThat(journey.ping(0, OUT + i).outcome).isEqualTo(Outcome.DONE);
        }
        assertThat(journey.ping(0, IN).outcome).isEqualTo(Outcome.LATE);
        assertThat(journey.ping(0, OUT).outcome).isEqualTo(Outcome.REPEAT);
        journey.ping(1, IN).gives("enter yard 1");
    }

    @Test
    void entersBeyondTheLimitAreSkippedAndCounted() {
        Journey journey = new Journey();
        for (int i = 0; i < Judge.MAX_FENCES_PER_ASSET + 3; i++) {
            journey.fence("f" + (10_000 + i), YARD, DEFAULTS.withDebounceMillis(i < 10 ? 30_000 : 0));
        }
        journey.ping(0, IN);
        assertThat(journey.state.stays()).hasSize(Judge.MAX_FENCES_PER_ASSET - 10);
        assertThat(journey.state.skippedEnters()).isEqualTo(3);

        journey.fences.forget("f10500");
        journey.ping(31, IN);
        assertThat(journey.state.stays())
                .hasSize(Judge.MAX_FENCES_PER_ASSET)
                .last()
                .isEqualTo(new Stay("f11000", Journey.millis(31)));
        assertThat(journey.state.skippedEnters()).isEqualTo(5);
    }

    @Test
    void aPingOffTheGlobeIsRefused() {
        assertThatThrownBy(() -> Journey.past(DEFAULTS).ping(0, new LonLat(Double.NaN, 3), 0))
                .isInstanceOf(IllegalArgumentException.class);
    }
}
