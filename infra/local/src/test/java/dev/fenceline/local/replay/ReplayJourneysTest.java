package dev.fenceline.local.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.cli.Run;
import dev.fenceline.local.files.ScratchFiles;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayJourneysTest extends ScratchFiles {
    private static final String FENCES = """
            id,name,lat,lng,radius,asset_tags,active,delete_at
            yard,=Yard,50,10,100,,,
            a;b,Odd,52,10,100,,,
            cold,Cold,50,10,9000,cold,,
            off,Off,50,10,9000,,false,
            gone,Gone,50,10,9000,,,2026-03-01T23:59:30Z
            """;

    /** Parked until a minute before midnight, then 1,112.3 m north in two minutes. */
    private static final String VAN = """
            van,50.01,10,2026-03-02T00:01:00Z
            van,50,10,2026-03-01T23:50:00Z
            van,50,10,2026-03-01T23:59:00Z
            """;

    @Test
    void printsStopsAndTripsByAsset() {
        Run run = replay("--trips", VAN + "car,51,10,2026-03-02T08:00:00Z\ncar,51,10,2026-03-02T09:00:00Z\n");

        assertThat(run.lines().stream().map(line -> line.replace('"', '\'')))
                .containsExactly(
                        "{'asset_id':'car','kind':'stop','start':'2026-03-02T08:00:00Z','end':'2026-03-02T09:00:00Z',"
                                + "'meters':0,'inferred_meters':0,'lat':51.0,'lng':10.0,'fence_ids':[]}",
                        "{'asset_id':'van','kind':'stop','start':'2026-03-01T23:50:00Z','end':'2026-03-01T23:59:00Z',"
                                + "'meters':0,'inferred_meters':0,'lat':50.0,'lng':10.0,'fence_ids':['gone','yard']}",
                        "{'asset_id':'van','kind':'trip','start':'2026-03-01T23:59:00Z','end':'2026-03-02T00:01:00Z',"
                                + "'meters':1112.3,'inferred_meters':0,'lat':null,'lng':null,'fence_ids':[]}");
        assertThat(run.err()).contains("2 stops and 1 trip");
    }

    @Test
    void stopsComeAsCsvAndFollowStopSeconds() {
        assertThat(replay("--trips --format csv", VAN).lines())
                .startsWith(
                        "asset_id,kind,start,end,meters,inferred_meters,lat,lng,fence_ids",
                        "van,stop,2026-03-01T23:50:00Z,2026-03-01T23:59:00Z,0,0,50,10,\"gone;yard\"");
        assertThat(replay("--trips --format csv", VAN.replace(",50", ",52"))
                        .lines()
                        .get(1))
                .endsWith(",\"[\"\"a;b\"\"]\"");
        assertThat(replay("--trips --stop-seconds 600", VAN).err()).contains("0 stops and 1 trip");
    }

    @Test
    void distancesFollowDeletionsProfilesAndTheTimeZone() {
        assertThat(replay("--distances --format csv", VAN).lines())
                .containsExactly(
                        "period,asset_id,fence_id,fence_name,meters,inferred_meters",
                        "2026-03-01,van,,,556.1,0",
                        "2026-03-01,van,gone,Gone,278.1,0",
                        "2026-03-01,van,yard,'=Yard,100,0",
                        "2026-03-02,van,,,556.1,0");
        assertThat(replay("--distances --format csv --timezone Europe/Berlin", VAN)
                        .lines())
                .contains("2026-03-02,van,,,1112.3,0");
        assertThat(replay("--distances --by month", VAN, "--assets", file("a.csv", "asset_id,tags\nvan,cold\n"))
                        .lines())
                .contains("{\"period\":\"2026-03\",\"asset_id\":\"van\",\"fence_id\":\"cold\",\"fence_name\":\"Cold\","
                        + "\"meters\":1112.3,\"inferred_meters\":0}");
    }

    @Test
    void straysRepeatsAndWaitingJumpsAddNoDistance() {
        Run run = replay("--distances --by month --format csv", VAN + """
                van,55,10,2026-03-02T00:00:00Z
                van,50.01,10,2026-03-02T00:01:00Z
                van,40,10,2026-03-02T00:01:10Z
                """);

        assertThat(run.lines()).contains("2026-03,van,,,1112.3,0");
        assertThat(run.err()).contains("1 repeat", "1 stray ping", "1 ping still waiting");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --trips --visits          | only one of
            --trips --distances       | only one of
            --trips --by day          | listed whole
            --stop-seconds 60         | goes with
            --trips --stop-seconds 29 | from 30 to 86400
            """)
    void flagsThatWouldHaveNoEffectAreRefused(String flags, String message) {
        replay(flags, VAN).assertFailed(2, message);
    }

    private Run replay(String flags, String pings, Object... more) {
        Stream<Object> files = Stream.of(
                "replay",
                "--fences",
                file("f.csv", FENCES),
                "--pings",
                file("p.csv", "device_id,lat,lng,ts\n" + pings));
        return Run.of(Stream.concat(files, Stream.concat(Stream.of(flags.split(" ")), Stream.of(more)))
                .toArray());
    }
}
