package dev.fenceline.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpeedingTest {
    private static final FenceSet YARD = FenceSet.of(List.of(
            new Fence("yard", Shape.circle(Site.HOME.at(0, 0), 5_000), FenceRules.DEFAULTS.withSpeedLimitKph(50))));

    /** Each ping is "second:metres east:reported km/h". A quarter of the limit's way in 20 s is 69 m. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        one wild speed while parked   | 0:0:0 10:0:180 20:0:0                             | ''
        one stray fix while parked    | 0:0 10:900 20:0 30:0                              | ''
        a fast ping that went far     | 0:0:40 10:150:60 20:290:40                        | 10
        neighbours too far apart      | 0:0:0 30:0:180 61:0:0                             | 30
        a neighbour over the limit    | 0:0:0 10:0:180 20:0:180                           | 10
        a minute at the limit         | 0:0:49 10:140:51 20:280:49 30:420:52 40:560:46 50:700:51 60:840:49 | 10
        slowed to nine tenths between | 0:0:49 10:140:51 20:280:45 30:420:52 40:560:40    | 10 30
        """)
    void onlyARealRunIsAnAlert(String name, String pings, String alertSeconds) {
        var judge = new Judge(Judge.DEFAULT_ASSET_TTL_MILLIS);
        AssetState state = AssetState.NEW;
        List<String> alerts = new ArrayList<>();
        for (String text : pings.split(" ", -1)) {
            Step step = judge.ping("van", state, ping(text.split(":", -1)), YARD);
            state = AssetState.fromBytes(step.state().toBytes());
            step.transitions().stream()
                    .filter(each -> each.type() == EventType.SPEEDING)
                    .forEach(each -> alerts.add(Long.toString(each.timeMillis() / 1000)));
        }

        assertThat(String.join(" ", alerts)).as(name).isEqualTo(alertSeconds);
    }

    private static Ping ping(String[] parts) {
        LonLat place = Site.HOME.at(Double.parseDouble(parts[1]), 0);
        Double speedKph = parts.length > 2 ? Double.valueOf(parts[2]) : null;
        return new Ping(
                place.lon(),
                place.lat(),
                1000 * Long.parseLong(parts[0]),
                0,
                new Ping.Details(speedKph, null, false, 0));
    }
}
