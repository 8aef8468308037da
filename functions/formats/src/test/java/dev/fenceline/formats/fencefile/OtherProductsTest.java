package dev.fenceline.formats.fencefile;

import static dev.fenceline.formats.testing.Inputs.assertRefused;
import static dev.fenceline.formats.testing.Inputs.fences;
import static dev.fenceline.formats.testing.Inputs.file;
import static dev.fenceline.formats.testing.Inputs.jsonFile;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Warning;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OtherProductsTest {
    private static final String RINGS = "[[[4,52],[5,52],[5,53],[4,52]]]";
    private static final String POLYGON = "{'type':'Polygon','coordinates':" + RINGS + "}";
    private static final String LATITUDE_FIRST = "POLYGON ((52 4, 52 5, 53 5, 52 4))";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'id':7,'attributes':{},'calendarId':0,'name':'Quay','area':'" + LATITUDE_FIRST + "'}]",
                "id,name,description,area,attributes,calendarid\n7,Quay,,'" + LATITUDE_FIRST + "',{},\\N",
                "id,name,traccar_area\n7,Quay,'" + LATITUDE_FIRST + "'",
                "{'Entries':[{'GeofenceId':'7','Geometry':{'Polygon':" + RINGS
                        + "},'GeofenceProperties':{'name':'Quay'}}]}",
                "{'GeofenceId':'7','Geometry':{'MultiPolygon':[" + RINGS + "]},'GeofenceProperties':{'name':'Quay'}}",
                "{'data':{'geofencing_zones':{'features':[{'id':7,'properties':{'name':[{'text':'Quay'}]},'geometry':"
                        + POLYGON + "}]}}}",
                "{'geographies':[{'geography_id':'7','name':'Quay','geography_json':{'features':[{'geometry':" + POLYGON
                        + "}]}}]}",
                "{'geography':{'geography_id':'7','name':'Quay','geography_json':{'features':[{'geometry':" + POLYGON
                        + "}]}}}",
                "{'ok':true,'objects':[{'id':'7','object':{'type':'Feature','properties':{'name':'Quay'},'geometry':"
                        + POLYGON + "}}],'cursor':0}",
                "\u001e{'type':'Feature','id':7,'properties':{'name':'Quay'},'geometry':" + POLYGON + "}\n"
            })
    void everyProductsExportGivesTheSameFence(String text) {
        FenceDraft draft = only(text);

        assertThat(draft.id()).isEqualTo("7");
        assertThat(draft.routing().name()).isEqualTo("Quay");
        assertThat(draft.shape()).isEqualTo(only(POLYGON).shape());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'name':'a','area':'CIRCLE (52 4, 914.4)'}]",
                "name,area\na,'CIRCLE (52 4, 914.4)'",
                "{'Entries':[{'GeofenceId':'a','Geometry':{'Circle':{'Center':[4,52],'Radius':914.4}}}]}",
                "name,lat,lng,radius,radius_unit\na,52,4,3000,Feet",
                "name,lat,lng,radius,Units\na,52,4,1000,yd",
                "name,lat,lng,radius,unit\na,52,4,914.4,4M",
                "name,lat,lng,Radius (km)\na,52,4,0.9144",
                "name,lat,lng,radius_in_feet\na,52,4,3000",
                "name,lat,lng,radius\na,52,4,3000 ft",
                "name,latitudeE7,longitudeE7,radius\na,520000000,40000000,914.4"
            })
    void everySpellingGivesTheSameCircle(String text) {
        assertThat(only(text).shape()).isEqualTo(Shape.circle(new LonLat(4, 52), 914.4));
    }

    @Test
    void traccarsAttributesBecomeRulesAndItsCalendarIsMentioned() {
        FenceFile file = fences(
                jsonFile(
                        "a",
                        "[{'id':1,'calendarId':3,'area':'LINESTRING (52 4, 53 5)','attributes':{}},"
                                + "{'id':2,'area':'LINESTRING (52 4, 53 5)','attributes':{'polylineDistance':60,'speedLimit':26.9978}}]"));

        assertThat(file.drafts())
                .extracting(FenceDraft::shape)
                .containsExactly(
                        Shape.corridor(new double[] {4, 52, 5, 53}, 25),
                        Shape.corridor(new double[] {4, 52, 5, 53}, 60));
        assertThat(file.drafts().get(1).rules().speedLimitKph()).isEqualTo(50);
        assertThat(file.notes())
                .extracting(Warning::code)
                .contains(FileNote.CALENDAR_NOT_READ, FileNote.LATITUDE_FIRST);
    }

    @Test
    void theTimesOfAZoneBecomeItsActiveTime() {
        JsonNode gbfs = only("{'data':{'geofencing_zones':{'features':[{'properties':{'start':1716226200},'geometry':"
                        + POLYGON + "}]}}}")
                .feature();
        JsonNode mds = only("{'geography_json':" + POLYGON + ",'retire_date':1716226200000}")
                .feature();

        assertThat(List.of(gbfs.at("/properties/active_from"), mds.at("/properties/active_until")))
                .extracting(JsonNode::asText)
                .containsOnly("2024-05-20T17:30:00Z");
    }

    @Test
    void onePageOfALongerListSaysSo() {
        assertThat(fences(jsonFile(
                                "a",
                                "{'Entries':[{'GeofenceId':'a','Geometry':{'Polygon':" + RINGS
                                        + "}}],'NextToken':'x'}"))
                        .notes())
                .extracting(Warning::code)
                .containsExactly(FileNote.LIST_UNFINISHED);
    }

    @Test
    void aTableCarriesEveryRule() {
        FenceDraft draft = only(
                "id;lat;lng;radius;Speed limit (km/h);asset_tags;assets;active_hours;event_data;expect_visit\n"
                        + "a;52;4;90;12,5;cold, big;'[''v'']';'{''timezone'':''UTC'',''windows'':[{''from'':''08:00'',''to'':''09:00''}]}';'{''order'':7}';yes");

        assertThat(draft.rules().speedLimitKph()).isEqualTo(12.5);
        assertThat(draft.rules().assetTags()).containsOnly("cold", "big");
        assertThat(draft.rules().expectVisit()).isTrue();
        assertThat(draft.feature().at("/properties/active_hours/windows/0/to").asText())
                .isEqualTo("09:00");
        assertThat(draft.routing().eventData()).isEqualTo("{\"order\":7}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Total,103,9,300     | 2
            Grand total:,,,300  | 2
            Average,51.5,4.5,150| 2
            Sum,n/a,n/a,300     | 2
            Total,50.9,4.2,300  | 3
            """)
    void aRowOfTotalsIsNoFenceButASiteNamedTotalIs(String lastRow, int count) {
        assertThat(fences(file("a.csv", "name,lat,lng,radius\nA,51,4,100\nB,52,5,200\n" + lastRow))
                        .drafts())
                .hasSize(count);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            name,area~a,'POLYGON ((52 4, 52 5, 53 5, 52 4))'                          | AXIS_ORDER_AMBIGUOUS | traccar_area
            WKT,attributes,calendarid~'POLYGON ((52 4, 52 5, 53 5, 52 4))',{},        | AXIS_ORDER_AMBIGUOUS | traccar_area
            name,wkt~a,'CIRCLE (52 4, 90)'                                            | AXIS_ORDER_AMBIGUOUS | traccar_area
            name,lat,lng,radius,radius_unit~a,52,4,3,furlongs                         | UNIT_UNKNOWN         | 'furlongs'
            name,lat,lng,radius_meters,radius_unit~a,52,4,300,feet                    | UNIT_UNKNOWN         | another unit
            {'Entries':[{'GeofenceId':'a','Geometry':{'Geobuf':'AA=='}}]}             | FILE_UNSUPPORTED     | Geobuf
            {'features':[{'attributes':{},'geometry':{'rings':[]}}]}                  | FILE_UNSUPPORTED     | Esri JSON
            {'type':'Topology','objects':{},'arcs':[]}                                | FILE_UNSUPPORTED     | TopoJSON
            {'type':'Point','coordinates':[1,2],'radius_meters':9,'crs':'EPSG:99999'} | CRS_UNKNOWN          | EPSG:99999
            {'type':'Point','coordinates':[5e5,6e6],'radius_meters':9,'crs':'EPSG:4230'} | CRS_MISFIT        | ED50
            """)
    void whatCannotBeReadSafelyIsRefused(String lines, FileProblem code, String word) {
        assertRefused(() -> only(lines.replace('~', '\n')), code, word);
    }

    private static FenceDraft only(String text) {
        List<FenceDraft> drafts = fences(jsonFile("input.txt", text)).drafts();
        assertThat(drafts).hasSize(1);
        return drafts.get(0);
    }
}
