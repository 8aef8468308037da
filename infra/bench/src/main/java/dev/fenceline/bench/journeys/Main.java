package dev.fenceline.bench.journeys;

import dev.fenceline.engine.Ping;
import dev.fenceline.formats.pingfile.PingTable;
import dev.fenceline.local.files.LocalFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** {@code infra/bench/run journeys FENCES PINGS}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length != 2) {
            System.err.println("Usage: infra/bench/run journeys FENCES PINGS, where PINGS is one day of a fleet");
            System.exit(2);
        }
        PingTable pings = LocalFiles.pings(Path.of(args[1])).pings();
        Map<String, List<Ping>> tracks = new TreeMap<>();
        for (int row = 0; row < pings.size(); row++) {
            tracks.computeIfAbsent(pings.assetId(pings.assetIndex(row)), id -> new ArrayList<>())
                    .add(pings.ping(row));
        }
        Arrivals.report(tracks);
        ApproachCost.report(tracks, LocalFiles.fences(Path.of(args[0])).drafts());
        LongTracks.report(List.copyOf(tracks.values()), Path.of(args[0]));
    }
}
