package dev.fenceline.service.api.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.testing.ApiClient;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which pings count in trips and distances, and who may ask what. */
class JourneyRoutesTest extends JourneyFixture {
    @Test
    void aJumpCountsOnlyOnceItIsBelieved() {
        for (int place : new int[] {0, 5, 5_000}) {
            after(60);
            at(place);
        }
        assertThat(steps("")).containsExactly("null 5");

        for (int place : new int[] {5_005, 5_010}) {
            after(60);
            at(place);
        }
        assertThat(api.items(DISTANCES).get(0).get("meters").asDouble()).isBetween(358_000.0, 360_000.0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?erase=true"})
    void nothingOfARemovedAssetIsLeftOrJoinedToItsNextTrack(String erase) {
        addFence("cold", 0, "'asset_tags':['cold']");
        retag("'cold'");
        shuttle(1);
        assertThat(steps("")).hasSize(2);

        api.ok("DELETE", "/assets/van" + erase, "");
        test.drain();
        assertThat(api.items(TRIPS)).isEmpty();
        assertThat(api.items(DISTANCES)).isEmpty();

        after(60);
        at(2);
        after(60);
        at(8);
        assertThat(steps("")).containsExactly("null 6");
        assertThat(api.column(TRIPS, "kind")).containsExactly("trip");
    }

    @Test
    void anExpiredAssetHasItsTripsForAsLongAsItsTrack() {
        shuttle(1);
        List<JsonNode> parts = api.items(TRIPS);

        test.pass(Duration.ofDays(28), Duration.ofDays(14));
        assertThat(api.items(TRIPS)).isNotEmpty().isEqualTo(parts);
        test.pass(Duration.ofDays(4), Duration.ofDays(4));
        assertThat(api.items(TRIPS)).isEmpty();
    }

    @Test
    void anotherOwnerSeesNothing() {
        shuttle(1);

        ApiClient other = test.clientFor("other", Scope.READ);
        assertThat(other.items(TRIPS)).isEmpty();
        assertThat(other.items(DISTANCES)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "trips?stop_seconds=29,stop_seconds",
        "distances?stop_seconds=86401,stop_seconds",
        "trips?by=day,by",
        "distances?by=week,by",
        "distances?timezone=Mars,timezone",
        "trips?since=2023-11-02&until=2023-11-01,until",
        "distances?since=2023-11-02&until=2023-11-01,until"
    })
    void aBadParameterIsNamed(String target, String parameter) {
        ApiClient.Reply reply = api.call("GET", "/assets/van/" + target, "");

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.detail()).contains(parameter);
    }
}
