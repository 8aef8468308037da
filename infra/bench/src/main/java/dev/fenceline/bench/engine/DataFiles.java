package dev.fenceline.bench.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.pingfile.PingTable;
import dev.fenceline.local.files.LocalFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.locationtech.jts.geom.Coordinate;

/** Where the real data is. */
public record DataFiles(Path cityFences, Path cityPings, Path countries) {

    /** The files as a data folder lays them out. */
    public static DataFiles in(Path folder) {
        return new DataFiles(
                folder.resolve("austin/fences.geojson"),
                folder.resolve("austin/pings.csv"),
                folder.resolve("world/countries.geojson"));
    }

    /** The polygons of a fence file, as drawn. */
    static List<Workload.Area> readAreas(Path file) {
        return LocalFiles.fences(file).drafts().stream()
                .map(draft -> new Workload.Area(draft.id(), polygonsOf(draft)))
                .toList();
    }

    private static List<List<double[]>> polygonsOf(FenceDraft draft) {
        JsonNode coordinates = draft.feature().at("/geometry/coordinates");
        Stream<JsonNode> polygons = switch (draft.feature().at("/geometry/type").asText()) {
            case "Polygon" -> Stream.of(coordinates);
            case "MultiPolygon" -> coordinates.valueStream();
            default ->
                throw new IllegalArgumentException(
                        "fence " + draft.id() + " is no polygon; the baseline takes only those");
        };
        return polygons.map(rings -> rings.valueStream()
                        .map(ring -> Workload.Area.closedRing(ring.valueStream()
                                .map(at -> new Coordinate(
                                        at.path(0).asDouble(), at.path(1).asDouble()))))
                        .toList())
                .toList();
    }

    static List<Workload.Fix> readFixes(Path file) {
        PingTable table = LocalFiles.pings(file).pings();
        return IntStream.range(0, table.size())
                .mapToObj(row -> new Workload.Fix(table.assetId(table.assetIndex(row)), table.ping(row)))
                .toList();
    }
}
