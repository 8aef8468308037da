package dev.fenceline.local.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Transition;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.pingfile.PingTable;
import dev.fenceline.local.cli.Run;
import dev.fenceline.local.files.LocalFiles;
import dev.fenceline.service.testing.RandomTrip;
import dev.fenceline.service.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
    @TempDir
    Path folder;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text.replace('\'', '"'));
    }

    private List<String> replay(String properties, String rows, String... flags) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "replay",
                "--format",
                "csv",
                "--fences",
                file("fences.geojson", Samples.fence("depot", 0, properties)).toString(),
                "--pings",
                file("pings.csv", "asset_id,lng,ts,lat\n" + rows.replace(";", ",50.005\n") + ",50.005\n")
                        .toString()));
        arguments.addAll(List.of(flags));
        Run run = Run.of(arguments.toArray());
        assertThat(run.status()).as(run.err()).isZero();
        return Stream.concat(run.out().lines().skip(1), run.err().lines().filter(line -> line.contains("jumps")))
                .toList();
    }

    private static List<String> firstCells(List<String> lines, int count) {
        return lines.stream()
                .map(line -> Stream.of(line.split(",")).limit(count).collect(Collectors.joining(" ")))
                .toList();
    }

    @Test
    void jumpsAreLeftOutAndReportedUnlessTheRuleIsOff() throws IOException {
        String rows = "v,10.005,1700000000;v,10.005,1700000060;v,14,1700000070;v,10.005,1700000080;v,14,1700000090";
        assertThat(replay("", rows))
                .hasSize(2)
                .endsWith("Left out as jumps: 1 stray ping, and 1 ping still waiting at the end.");
        assertThat(replay("", rows, "--max-speed", "0")).hasSize(4);
    }

    @Test
    void anAssetThatNeverReportedMissesOnlyTheActiveTimesOfTheFile() throws IOException {
        String rules =
                "'assets':['x'],'expect_visit':true,'active_hours':{'timezone':'UTC','windows':[{'from':'08:00','to':'09:00'}]}";
        assertThat(firstCells(replay(rules, "v,11,2023-11-14T10:00:00Z;v,11,2023-11-16T10:00:00Z"), 3))
                .containsExactly("2023-11-15T09:00:00Z x missed", "2023-11-16T09:00:00Z x missed");
    }

    @Test
    void profilesSelectFencesAndSetSilences() throws IOException {
        Path assets = file("assets.csv", "asset_id,tags,offline_after_seconds\nv,cold,600\n");
        assertThat(firstCells(
                        replay(
                                "'asset_tags':['cold']",
                                "v,10.005,1700000000;w,10.005,1700001000",
                                "--assets",
                                assets.toString()),
                        3))
                .containsExactly("2023-11-14T22:13:20Z v enter", "2023-11-14T22:23:20Z v offline");
    }

    @Test
    void aFenceIsDeletedAtItsTime() throws IOException {
        assertThat(firstCells(
                        replay("'delete_at':'2023-11-14T23:00:00Z'", "v,10.005,1700000000;v,10.005,1700009000"), 6))
                .endsWith("2023-11-14T23:00:00Z v exit depot depot fence_removed");
    }

    @Test
    void visitsAreSummedByLocalDay() throws IOException {
        assertThat(replay(
                        "",
                        "v,10.005,1700000000;v,10.03,1700007200",
                        "--visits",
                        "--by",
                        "day",
                        "--timezone",
                        "Europe/Berlin"))
                .containsExactly("2023-11-14,v,depot,depot,1,0,2800", "2023-11-15,v,depot,depot,0,0,4400");
    }

    @Test
    void freeTimeIsLeftOutOfTotals() throws IOException {
        assertThat(replay(
                        "",
                        "v,10.005,1700000000;v,10.005,1700007100;v,10.03,1700007200",
                        "--visits",
                        "--by",
                        "month",
                        "--free-seconds",
                        "600"))
                .containsExactly("2023-11,v,depot,depot,1,6600,0");
    }

    @Test
    void theOutputDoesNotDependOnTheNumberOfProcessors() throws IOException {
        RandomTrip trip = RandomTrip.of(new Random(5), 3000, true);
        String rows = trip.pings().stream()
                .flatMap(ping -> IntStream.range(0, 40)
                        .mapToObj(asset -> asset + "," + ping.lon() + "," + ping.lat() + ","
                                + (ping.timeMillis() + 7000L * (asset / 2))))
                .collect(Collectors.joining("\n", "asset_id,lng,lat,ts\n", "\n"));
        PingTable pings = LocalFiles.pings(file("pings.csv", rows)).pings();
        List<FenceDraft> fences = LocalFiles.fences(
                        file("fences.geojson", Samples.collection(trip.features().stream())))
                .drafts();
        IntFunction<List<Map.Entry<String, Transition>>> inLanes = count -> {
            List<Map.Entry<String, Transition>> transitions = new ArrayList<>();
            new Replay(fences, pings, new Judge(trip.assetTtl().toMillis()), Map.of(), count)
                    .run(
                            new Replay.Listener(
                                    (asset, transition) -> transitions.add(Map.entry(asset, transition)),
                                    (asset, state) -> {}),
                            judged -> {});
            return transitions;
        };

        assertThat(inLanes.apply(3)).hasSizeGreaterThan(1000).isEqualTo(inLanes.apply(1));
    }
}
