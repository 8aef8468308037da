package dev.fenceline.formats.fencefile;

import static dev.fenceline.formats.testing.Inputs.assertRefused;
import static dev.fenceline.formats.testing.Inputs.fences;
import static dev.fenceline.formats.testing.Inputs.file;
import static dev.fenceline.formats.testing.Inputs.jsonFile;
import static dev.fenceline.formats.testing.Inputs.sample;
import static dev.fenceline.formats.testing.Inputs.unzip;
import static dev.fenceline.formats.testing.Inputs.zip;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.value.Warning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GisFilesTest {
    private static final FenceFile ORIGINAL = fences(Source.of("sites.geojson", sample("sites.geojson")));

    @ParameterizedTest
    @CsvSource({"sites.zip, 2, good to about 2 m", "sites.gpkg.gz, 0.01, no shift"})
    void aProjectedLayerGivesTheFencesThatItWasMadeFrom(String name, double toleranceMeters, String exactness) {
        FenceFile file = fences(Source.of(name, sample(name)));

        assertThat(file.drafts()).extracting(draft -> draft.routing().name()).containsExactly("Quai Zoë", "Yard");
        for (int i = 0; i < 2; i++) {
            FenceDraft draft = file.drafts().get(i);
            assertThat(draft.rules()).isEqualTo(ORIGINAL.drafts().get(i).rules());
            assertThat(draft.routing()).isEqualTo(ORIGINAL.drafts().get(i).routing());
            assertThat(ringBoxes(draft))
                    .containsExactly(ringBoxes(ORIGINAL.drafts().get(i)), within(toleranceMeters / 111_000));
        }
        assertThat(file.drafts().get(0).rules().dwellMillis()).isEqualTo(600_000);
        assertThat(file.drafts().get(0).feature().at("/properties/opened").asText())
                .isEqualTo("2024-05-20");
        assertThat(file.skipped().get(0).message()).contains("no geometry");
        assertThat(file.notes().get(0).message()).contains(exactness);
    }

    @Test
    void theColumnsTakenAsRulesAreNamedAndACountOfAssetsIsNone() {
        FenceFile file = fences(Source.of("sites.zip", sample("sites.zip")));

        assertThat(file.drafts().get(0).rules().assets()).isNull();
        assertThat(file.drafts().get(0).feature().at("/properties/ASSETS_count").asInt())
                .isEqualTo(12);
        assertThat(file.notes())
                .extracting(Warning::message)
                .anySatisfy(note -> assertThat(note)
                        .contains(
                                "'dwell_seco' as dwell_seconds", "'exit_margi' as exit_margin_meters", "'consumers'"));
        assertThat(fences(file("a.csv", "name,lat,lng,radius,ASSETS\na,1,2,50,van-7"))
                        .notes())
                .singleElement()
                .asString()
                .contains("'ASSETS' as assets");
    }

    @Test
    void aShapefileWithNoSystemIsRefusedUntilOneIsNamed() {
        Source bare = shapefile(parts -> parts.remove("sites.prj"));

        assertRefused(() -> fences(bare), FileProblem.CRS_UNKNOWN, "projected", "--crs");
        assertThat(ringBoxes(fences(bare, new FenceOptions(List.of(), null, "EPSG:27700"))
                        .drafts()
                        .get(1))[0])
                .isCloseTo(-1.6, within(1e-4));
    }

    @Test
    void aShapefileWhosePartsDoNotAgreeIsRefused() {
        assertRefused(() -> fences(shapefile(parts -> parts.remove("sites.dbf"))), FileProblem.FILE_INCOMPLETE, ".dbf");
        assertRefused(
                () -> fences(shapefile(parts -> parts.get("sites.dbf")[4]--)), FileProblem.FILE_DAMAGED, "2 rows");
        assertRefused(
                () -> fences(shapefile(parts -> parts.compute("sites.shp", (name, shp) -> Arrays.copyOf(shp, 300)))),
                FileProblem.FILE_DAMAGED,
                "cut short");
    }

    @Test
    void theEncodingThatAShapefileDeclaresIsUsedAndDeletedRowsAreNot() {
        FenceFile cyrillic = fences(shapefile(parts -> {
            parts.put("SITES.CPG", "ANSI 1251\r\n".getBytes(UTF_8));
            byte[] dbf = parts.get("sites.dbf");
            dbf[new String(dbf, ISO_8859_1).indexOf(" Yard")] = '*';
        }));

        assertThat(cyrillic.drafts())
                .extracting(draft -> draft.routing().name())
                .containsExactly("Quai Zoл");
        assertRefused(
                () -> fences(shapefile(parts -> parts.get("sites.dbf")[29] = 0)), FileProblem.FILE_ENCODING, ".cpg");
    }

    @Test
    void severalLayersAreNamedAndOneCanBeChosen() {
        Source two = shapefile(parts ->
                Map.copyOf(parts).forEach((name, bytes) -> parts.put("old/depots" + name.substring(5), bytes)));

        assertRefused(() -> fences(two), FileProblem.LAYER_NEEDED, "'depots', 'sites'", "--layer");
        assertRefused(() -> fences(two, layer("ports")), FileProblem.LAYER_UNKNOWN, "'ports'", "'sites'");
        assertThat(fences(two, layer("Depots")).drafts()).hasSize(2);
        assertThat(FenceScan.layers(two)).containsExactly("depots", "sites");
    }

    @Test
    void aWorkbookGivesItsOnlySheetOfFences() {
        FenceFile file = fences(Source.of("book.xlsx", sample("book.xlsx")));

        assertThat(file.drafts())
                .extracting(FenceDraft::shape)
                .isEqualTo(ORIGINAL.drafts().stream().map(FenceDraft::shape).toList());
        assertThat(file.skipped()).last().asString().contains("'van'", "--layer");
    }

    @Test
    void aNameFromAnotherPropertyLeavesTheIdAsItWas() {
        String feature =
                "{'type':'Point','coordinates':[1,2],'radius_meters':50,'town_name':'Ely','county_name':'Cambs'}";
        FenceFile open = fences(jsonFile("towns.json", feature));
        FenceFile chosen = fences(jsonFile("towns.json", feature), new FenceOptions(List.of(), "TOWN_NAME", null));

        assertThat(open.notes()).singleElement().asString().contains("'town_name', 'county_name'", "--name-property");
        assertThat(chosen.drafts().get(0).routing().name()).isEqualTo("Ely");
        assertThat(chosen.drafts().get(0).id())
                .isEqualTo(open.drafts().get(0).id())
                .isEqualTo("towns");
        assertRefused(
                () -> fences(jsonFile("towns.json", feature), new FenceOptions(List.of(), "label", null)),
                FileProblem.COLUMN_MISSING,
                "'town_name'");
    }

    @Test
    void aSystemCountsWhereverTheFileStatesIt() {
        String point = "'type':'Point','coordinates':[1113194.9079,6446275.841],'radius_meters':50";
        String crs = "'crs':{'type':'name','properties':{'name':'urn:ogc:def:crs:EPSG::3857'}}";

        assertThat(List.of(
                        "{" + point + "," + crs + "}",
                        "{'features':[{" + point + "}]," + crs + ",'type':'FeatureCollection'}",
                        "wkt,radius\nSRID=900913;POINT(1113194.9079 6446275.841),50"))
                .allSatisfy(text -> assertThat(
                                fences(jsonFile("a", text)).drafts().get(0).shape())
                        .isEqualTo(Shape.circle(new LonLat(10, 50), 50)));
    }

    @Test
    void aLongProjectedEdgeKeepsItsCourse() {
        String line = "wkt,radius\n'SRID=32632;LINESTRING(450000 5540000,550000 5540000)',50";
        JsonNode positions =
                fences(jsonFile("a", line)).drafts().get(0).feature().at("/geometry/coordinates");

        // The parallel through its ends lies 234 m south of its middle.
        assertThat(positions.get(positions.size() / 2).get(1).asDouble()
                        - positions.get(0).get(1).asDouble())
                .isCloseTo(234 / 111_200.0, within(2e-5));
    }

    @Test
    void aGeoPackageInALocalGridIsRefusedUnlessItsRealSystemIsGiven(@TempDir Path folder)
            throws IOException, SQLException {
        Path path = Files.write(folder.resolve("site.gpkg"), sample("sites.gpkg.gz"));
        try (var database = DriverManager.getConnection("jdbc:sqlite:" + path);
                var sql = database.createStatement()) {
            sql.execute(
                    "UPDATE gpkg_spatial_ref_sys SET organization = 'NONE', definition = 'LOCAL_CS[\"Site grid\"]'");
        }
        Source local = Source.of("site.gpkg", Files.readAllBytes(path));

        assertRefused(() -> fences(local), FileProblem.CRS_UNKNOWN, "local grid", "Site grid");
        assertThat(ringBoxes(fences(local, new FenceOptions(List.of(), null, "EPSG:32630"))
                        .drafts()
                        .get(0)))
                .containsExactly(ringBoxes(ORIGINAL.drafts().get(0)), within(1e-7));
    }

    private static FenceOptions layer(String name) {
        return new FenceOptions(List.of(name), null, null);
    }

    private static Source shapefile(Consumer<Map<String, byte[]>> change) {
        Map<String, byte[]> parts = unzip(sample("sites.zip"));
        change.accept(parts);
        return Source.of("sites.zip", zip(parts));
    }

    /** For each ring, west, east, south and north, and then its place in its polygon, which tells holes. */
    private static double[] ringBoxes(FenceDraft draft) {
        JsonNode geometry = draft.feature().path("geometry");
        Stream<JsonNode> polygons = geometry.path("type").asText().equals("Polygon")
                ? Stream.of(geometry.path("coordinates"))
                : geometry.path("coordinates").valueStream();
        return polygons.flatMapToDouble(rings -> IntStream.range(0, rings.size())
                        .boxed()
                        .flatMapToDouble(ring -> {
                            var lons = rings.get(ring)
                                    .valueStream()
                                    .mapToDouble(at -> at.get(0).asDouble())
                                    .summaryStatistics();
                            var lats = rings.get(ring)
                                    .valueStream()
                                    .mapToDouble(at -> at.get(1).asDouble())
                                    .summaryStatistics();
                            return Arrays.stream(
                                    new double[] {lons.getMin(), lons.getMax(), lats.getMin(), lats.getMax(), ring});
                        }))
                .toArray();
    }
}
