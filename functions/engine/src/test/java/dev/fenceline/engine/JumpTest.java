package dev.fenceline.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

class JumpTest {
    private static final double FAR = 300_000;

    private static Journey steadyInYard(FenceRules rules) {
        Journey journey =
                Journey.past(rules).fence("far", Shape.circle(Site.HOME.at(FAR, 0), 500), FenceRules.DEFAULTS);
        journey.judge = new Judge(1_000_000_000);
        journey.ping(0, Journey.IN).ping(60, Journey.IN).transitions.clear();
        return journey;
    }

    @Test
    void oneOrTwoWildFixesAreStraysThatNoRuleSees() {
        Journey journey = steadyInYard(FenceRules.DEFAULTS.withDwellMillis(100_000))
                .ping(70, FAR)
                .ping(80, FAR);
        assertThat(journey.state.waitingPings()).hasSize(2);
        journey.ping(90, Journey.IN).ping(200, Journey.IN).gives("dwell yard 100");
        assertThat(journey.state.strayPings()).isEqualTo(2);
    }

    @Test
    void theThirdInARowIsBelievedFromTheFirst() {
        steadyInYard(FenceRules.DEFAULTS)
                .ping(70, FAR)
                .ping(80, FAR)
                .gives()
                .ping(90, FAR)
                .gives("exit yard 70", "enter far 70");
    }

    @Test
    void silenceSettlesNothingButALaterFixNearTheJumpDoes() {
        steadyInYard(FenceRules.DEFAULTS)
                .ping(70, FAR)
                .waitUntil(7000)
                .gives()
                .ping(7200, FAR)
                .gives("exit yard 70", "enter far 70");
    }

    @Test
    void aFlightIsNoJumpUnlessTheLimitIsLower() {
        steadyInYard(FenceRules.DEFAULTS).ping(1260, FAR).gives("exit yard 1260", "enter far 1260");
        Journey truck = steadyInYard(FenceRules.DEFAULTS);
        truck.state = truck.state.withProfile(new Profile(Set.of(), 200.0, null));
        truck.ping(1260, FAR).gives();
    }

    @Test
    void aZeroCoordinateIsAJumpAtAnySpeed() {
        steadyInYard(FenceRules.DEFAULTS)
                .ping(90_000, new LonLat(0, Site.HOME.lat()), 0)
                .ping(180_000, Journey.IN)
                .gives();
    }

    @Test
    void accuracyCountsAgainstTheDistance() {
        Journey journey = steadyInYard(FenceRules.DEFAULTS).vaguePing(61, 1650, 90);
        assertThat(journey.state.waitingPings()).isEmpty();
    }

    @Test
    void anAssetThatIsNotSteadyIsBelievedAndExpiryEndsSteadiness() {
        Journey journey = steadyInYard(FenceRules.DEFAULTS);
        journey.ping(70, FAR)
                .ping(2_000_000, FAR)
                .ping(2_000_010, Journey.IN)
                .gives(
                        "exit yard 1000060 expired",
                        "enter far 2000000 first_seen",
                        "exit far 2000010",
                        "enter yard 2000010");
        assertThat(journey.state.strayPings()).isEqualTo(1);
    }

    @Test
    void thereIsNoJumpToAPingThatCameWithoutATime() {
        Journey journey = steadyInYard(FenceRules.DEFAULTS);
        LonLat far = Site.HOME.at(FAR, 0);
        var untimed = new Ping(far.lon(), far.lat(), Journey.millis(61), 0, new Ping.Details(null, null, true, 0));
        assertThat(journey.judge
                        .ping("van", journey.state, untimed, journey.fences)
                        .transitions())
                .hasSize(2);
    }
}
