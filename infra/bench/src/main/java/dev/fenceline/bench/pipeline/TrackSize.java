package dev.fenceline.bench.pipeline;

import dev.fenceline.bench.load.Build;
import dev.fenceline.bench.load.Figures;
import dev.fenceline.bench.load.Server;
import dev.fenceline.formats.pingfile.PingTable;
import dev.fenceline.formats.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** How many bytes a server stores for each ping of a real day that comes in order. */
final class TrackSize {
    private static final int PINGS_PER_REQUEST = 100;

    /** The values of all track rows and all asset items, without their keys. */
    private static final String BYTES = """
            SELECT (SELECT sum(length(state)) FROM assets) + sum(length(iif(typeof(value) = 'blob', value,
              (SELECT large.value FROM large_values AS large WHERE large.id = stored.value))))
            FROM tracks_rows AS stored""";

    record Result(String benchmark, int pings, long bytes, double bytesPerPing) {}

    private record Update(String assetId, double lat, double lng, long ts) {}

    private TrackSize() {}

    static Result run(Build build, Path fences, PingTable day) throws IOException, InterruptedException {
        try (var server = new Server(build)) {
            server.post("/fences", Files.readAllBytes(fences));
            for (int from = 0; from < day.size(); from += PINGS_PER_REQUEST) {
                List<Update> updates = IntStream.range(from, Math.min(from + PINGS_PER_REQUEST, day.size()))
                        .mapToObj(row -> new Update(
                                day.assetId(day.assetIndex(row)),
                                day.ping(row).lat(),
                                day.ping(row).lon(),
                                day.timeMillis(row)))
                        .toList();
                server.post("/locations", Json.bytes(updates));
            }
            // The stream is trimmed once its pings have been judged and their assets saved.
            while (server.queryNumber("SELECT count(*) FROM stream") > 0) {
                Thread.sleep(500);
            }
            long bytes = server.queryNumber(BYTES);
            return new Result("tracks", day.size(), bytes, Figures.round((double) bytes / day.size()));
        }
    }
}
