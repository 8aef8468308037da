package dev.fenceline.formats.fencefile;

import static dev.fenceline.formats.testing.Inputs.fences;
import static dev.fenceline.formats.testing.Inputs.file;
import static dev.fenceline.formats.testing.Inputs.jsonFile;
import static dev.fenceline.formats.testing.Inputs.zip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.value.Problem;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FenceFileTest {
    private static final String RINGS = "[[[4,52],[5,52],[5,53],[4,52]],[[4.7,52.2],[4.8,52.2],[4.8,52.3],[4.7,52.2]]]";
    private static final String WKT_RINGS = "((4 52,5 52,5 53,4 52),(4.7 52.2,4.8 52.2,4.8 52.3,4.7 52.2))";

    static final String GEOJSON =
            "{'type':'Feature','properties':{'Name':'Quay','exit_margin_meters':'40','berth':'7'},"
                    + "'geometry':{'type':'Polygon','coordinates':" + RINGS + "}}";
    static final String WKT_TABLE = "WKT,Name,Exit margin (m),berth\n'POLYGON " + WKT_RINGS + "',Quay,40,7";
    static final String KML = """
            <kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>Port</name><Folder>
            <Placemark><name>Quay</name><ExtendedData><Data name="exit_margin_meters"><value>40</value></Data>
            <SchemaData><SimpleData name="berth">7</SimpleData></SchemaData></ExtendedData>
            <Polygon><innerBoundaryIs><LinearRing><coordinates>4.7,52.2 4.8,52.2 4.8,52.3 4.7,52.2</coordinates></LinearRing></innerBoundaryIs>
            <outerBoundaryIs><LinearRing><coordinates>
              4,52,0 5, 52, 0
              5,53,0 4,52,0
            </coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark></Folder></Document></kml>
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                GEOJSON,
                "\uFEFF{'type':'FeatureCollection','features':[" + GEOJSON + "]}",
                "[" + GEOJSON + "]",
                KML,
                WKT_TABLE,
                "Port areas\r\n\r\nberth;name;exit_margin_meters;geom\r\n7;Quay;40,0;'SRID=4326;MULTIPOLYGON("
                        + WKT_RINGS + ")'\r\n;;;\r\n"
            })
    void everyFormatGivesTheSameFence(String text) {
        assertIsTheQuay(fences(jsonFile("port.txt", text)));
    }

    @Test
    void aCentreTakesItsHemisphereFromItsColumnsName() {
        FenceFile file = fences(file("sites.csv", "name,Lat (S),Long (W),radius\nPier,33°30',71.6,100"));

        assertThat(file.drafts().get(0).shape()).isEqualTo(Shape.circle(new LonLat(-71.6, -33.5), 100));
    }

    @Test
    void aRouteWithAPinIsACorridorAndAnEmptyShapeIsSkipped() {
        FenceFile file = fences(
                jsonFile(
                        "routes.json",
                        "[{'type':'Polygon','coordinates':[]},{'type':'GeometryCollection','radius_meters':50,'geometries':["
                                + "{'type':'Point','coordinates':[4,52]},{'type':'LineString','coordinates':[[4,52],[5,53]]}]}]"));

        assertThat(file.drafts().get(0).shape()).isEqualTo(Shape.corridor(new double[] {4, 52, 5, 53}, 50));
        assertThat(file.skipped())
                .extracting(Skipped::message)
                .containsExactly(
                        "feature 1: it has no geometry.", "the points of feature 2: only its lines are the fence.");
    }

    @Test
    void aKmzsLinksAreFollowedOnlyWithinIt() {
        String link = "<NetworkLink><Link><href>%s</href></Link></NetworkLink>";
        String main = "<kml>" + link.formatted("layers/port.kml") + link.formatted("doc.kml")
                + link.formatted("../other.kml") + "</kml>";
        FenceFile file = fences(Source.of(
                "port.kmz",
                zip(Map.of(
                        "doc.kml",
                        main.getBytes(UTF_8),
                        "layers/port.kml",
                        KML.getBytes(UTF_8),
                        "old.kml",
                        KML.getBytes(UTF_8)))));

        assertThat(file.drafts()).extracting(FenceDraft::id).containsExactly("Quay");
        assertThat(file.skipped())
                .extracting(Skipped::code)
                .containsExactly(FileNote.LINK_NOT_FOLLOWED, FileNote.LAYER_NOT_READ);
    }

    @Test
    void kmzIsZippedKmlOfBoundedSize() {
        assertIsTheQuay(fences(Source.of("port.kmz", zip("doc.kml", KML))));

        byte[] huge = zip("doc.kml", KML + " ".repeat(FileLimits.KMZ_MEGABYTES << 20));
        assertRefused(Source.of("huge.kmz", huge), "limit of 64 MB");
        // The central directory, which ends the archive, now understates the size.
        int statedSize = huge.length - 22 - 46 - "doc.kml".length();
        while (huge[statedSize] != 'P' || huge[statedSize + 1] != 'K') {
            statedSize--;
        }
        huge[statedSize + 27] = 0;
        assertRefused(Source.of("lying.kmz", huge), "damaged");
        assertRefused(Source.of("shape.zip", zip("port.txt", "")), "no Shapefile");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name,center_lat,center_lng,radius_meters\n7,'Buoy, red',52.5,4.25,1500",
                "Fence ID;Name;Latitude;Longitude;Radius (m)\n7.0;Buoy, red;52,5;4,25;1 500 m",
                "ID\tNAME\tWKT\tradius\n7\tBuoy, red\tPOINT Z (4.25 52.5 0)\t1500.0"
            })
    void circlesInATable(String text) {
        FenceDraft draft = fences(jsonFile("buoys.csv", text)).drafts().get(0);

        assertThat(draft.id()).isEqualTo("7");
        assertThat(draft.routing().name()).isEqualTo("Buoy, red");
        assertThat(draft.shape()).isEqualTo(Shape.circle(new LonLat(4.25, 52.5), 1500));
    }

    @Test
    void namesBecomeIdsThatTakeNoOthersPlace() {
        Source source = file(
                "sites.csv",
                String.join(
                        ",1,2,50\n",
                        "id,name,lat,lng,radius\n,Depot",
                        ",Depot",
                        ",Depot-2",
                        ",Yard",
                        "Yard,North",
                        "," + "n".repeat(200),
                        ""));

        assertThat(ids(source)).containsExactly("Depot", "Depot-3", "Depot-2", "Yard-2", "Yard", "n".repeat(120));
    }

    @Test
    void namelessFencesKeepTheirIdsWhenReordered() {
        String one = "{'type':'Polygon','coordinates':" + RINGS + "}";
        String other = "{'type':'Point','coordinates':[1,2],'radius_meters':50}";

        List<String> ids = ids(jsonFile("a.geojson", "[" + one + "," + other + "]"));
        assertThat(ids(jsonFile("b.geojson", other + "\n" + one))).containsExactly(ids.get(1), ids.get(0));
        assertThat(ids(jsonFile("harbour.geojson", one))).containsExactly("harbour");
    }

    @Test
    void whatIsNoFenceIsSkippedAndNamed() {
        String point = "<Point><coordinates>4,52</coordinates></Point>";
        FenceFile file = fences(file(
                "port.kml",
                KML.replace("<Polygon>", "<MultiGeometry>" + point + "<Polygon>")
                        .replace("</Polygon>", "</Polygon></MultiGeometry>")
                        .replace(
                                "</Folder>",
                                "<Placemark><name>Sign</name>" + point
                                        + "</Placemark><Placemark><name>Lane</name><LineString>"
                                        + "<coordinates>4,52 5,53</coordinates></LineString></Placemark><Placemark/>"
                                        + "<NetworkLink/></Folder>")));

        assertThat(file.drafts()).extracting(FenceDraft::id).containsExactly("Quay");
        assertThat(file.skipped())
                .extracting(Skipped::message)
                .containsExactly(
                        "the points and lines of 'Quay' (line 2): only its areas are the fence.",
                        "'Sign' (line 8): it is a point with no radius_meters.",
                        "'Lane' (line 8): it is a line with no radius_meters.",
                        "line 8: it has no geometry.",
                        "the network link on line 8: links to other files are not followed.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'FeatureCollection','features':[]}                      | no fence
            {'type':'Point','coordinates':[1,2]}                            | point with no radius_meters
            {'type':'FeatureCollection','features':[~{]}                    | not valid at line 2
            {'type':'Polygon','coordinates':[[[5e5,6e6],[6e5,6e6],[5e5,7e6]]]} | projected
            name,lat,lng,radius~Shibuya,139.7,35.6,100                      | swapped
            name,lat,lng~Pin,1,2                                            | radius_meters
            name;lat;lng;radius~Town;1,5;2,5;1.500                          | line 2: radius_meters
            id,lat,lng,radius~a,1,2,50~a,3,4,50                             | same id
            name,wkt~a,'POLYGON((1 1,2 1,2 2'                               | line 2: The WKT
            name,wkt~a,'POLYGON((1 1,2 1,2 2,1 1)),((5 5,6 5,6 6,5 5))'     | more text follows
            <kml><Placemark><Point><coordinates>4,5,52,5</coordinates></Point></Placemark></kml> | decimal points
            <!DOCTYPE kml [<!ENTITY e 'x'>]><kml/>                          | DOCTYPE
            """)
    void anUnusableFileSaysWhy(String lines, String cause) {
        assertRefused(jsonFile("input.txt", lines.replace('~', '\n')), cause);
    }

    private static void assertIsTheQuay(FenceFile file) {
        double[] shell = {4, 52, 5, 52, 5, 53, 4, 52};
        double[] hole = {4.7, 52.2, 4.8, 52.2, 4.8, 52.3, 4.7, 52.2};
        assertThat(file.skipped()).isEmpty();
        assertThat(file.drafts()).singleElement().satisfies(draft -> {
            assertThat(draft.id()).isEqualTo("Quay");
            assertThat(draft.shape()).isEqualTo(Shape.polygons(List.of(List.of(shell, hole)), warning -> {}));
            assertThat(draft.rules().exitMarginMeters()).isEqualTo(40);
            assertThat(draft.feature().at("/properties/berth").textValue()).isEqualTo("7");
        });
    }

    private static void assertRefused(Source source, String cause) {
        assertThatThrownBy(() -> fences(source)).isInstanceOf(Problem.class).hasMessageContaining(cause);
    }

    private static List<String> ids(Source source) {
        return fences(source).drafts().stream().map(FenceDraft::id).toList();
    }
}
