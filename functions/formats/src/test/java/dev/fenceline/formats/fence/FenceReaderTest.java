package dev.fenceline.formats.fence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.LonLat;
import dev.fenceline.engine.OnExpiry;
import dev.fenceline.engine.Schedule;
import dev.fenceline.engine.Shape;
import dev.fenceline.engine.TriggerOn;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FenceReaderTest {
    private static final String CIRCLE = "'type':'circle','center_lat':48,'center_lng':2,'radius_meters':200";

    private final FenceReader reader = new FenceReader(FenceRules.DEFAULTS);

    @Test
    void aFenceThatSetsNothingTakesTheReadersDefaults() {
        FenceRules defaults = FenceRules.DEFAULTS.withMargins(1, 2).withDebounceMillis(3_000);

        FenceDraft draft = new FenceReader(defaults).read(json(fence("yard", "")), "unused");

        assertThat(draft.rules()).isEqualTo(defaults);
        assertThat(draft.routing()).isEqualTo(new Routing("yard", List.of()));
        assertThat(draft.active()).isTrue();
        assertThat(draft.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'name':'Yard','consumers':['ops',7],'trigger_on':'exit','active':false,'enter_margin_meters':5,"
                        + "'exit_margin_meters':7.5,'debounce_seconds':0.5,'dwell_seconds':60,'detect_cross':true,"
                        + "'on_expiry':'forget','assets':[42,'042']",
                "'Name':'Yard','CONSUMERS':'ops; 7','Trigger_On':'Exit','active':'FALSE','enter_margin_meters':'5',"
                        + "'exit_margin_meters':' 7.5','debounce_seconds':'.5','dwell_seconds':null,'DWELL_SECONDS':60.0,"
                        + "'detect_cross':1,'on_expiry':'FORGET','assets':'[42, \\'042\\']','radius_meters':''"
            })
    void everySettingAsWrittenByHandOrByAGisTool(String properties) {
        FenceDraft draft = read(fence("yard", properties));

        assertThat(draft.rules())
                .isEqualTo(new FenceRules(
                        TriggerOn.EXIT,
                        5,
                        7.5,
                        500,
                        60_000,
                        true,
                        OnExpiry.FORGET,
                        Set.of("42", "042"),
                        null,
                        Schedule.ALWAYS,
                        0,
                        false,
                        0));
        assertThat(draft.routing()).isEqualTo(new Routing("Yard", List.of("ops", "7")));
        assertThat(draft.active()).isFalse();
        assertThat(draft.feature().at("/properties/dwell_seconds")).hasToString("60");
        assertThat(read(draft.feature().toString()).feature()).isEqualTo(draft.feature());
    }

    @Test
    void otherPropertiesComeBackUntouchedButNotTheServers() {
        String own = "'name':'Yard','NAME':'YARD','Zone':'007','empty':null,'deep':{'a':[1,2.5,'x']}";

        assertThat(read(fence("yard", own + ",'owner_id':'someone','created_at':1,'updated_at':2"))
                        .feature()
                        .get("properties"))
                .isEqualTo(json("{" + own + "}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'id':42,'properties':{'id':'other'}   | 42
            'id':null,'properties':{'id':'042'}   | 042
            'properties':{'ID':42.0}              | 42
            'properties':{'ID':'no','id':'exact'} | exact
            'properties':null                     | fallback
            """)
    void theIdIsTheFeaturesOrItsPropertyAndAlwaysText(String members, String id) {
        FenceDraft draft = read("{'type':'Feature'," + members + ",'geometry':{" + CIRCLE + "}}");

        assertThat(draft.feature().get("id").textValue()).isEqualTo(id).isEqualTo(draft.id());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{" + CIRCLE + ",'name':'Ring'}",
                "{" + CIRCLE + ",'properties':{'name':'Ring'}}",
                "{'type':'Point','coordinates':[2,48],'radius_meters':200,'name':'Ring'}",
                "{'type':'Feature','name':'Ring','geometry':{'type':'MultiPoint','coordinates':[[2,48]]},'properties':{'radius_meters':200}}"
            })
    void everyFormOfACircleBecomesOneFeature(String circle) {
        FenceDraft draft = read(circle);

        assertThat(draft.shape()).isEqualTo(Shape.circle(new LonLat(2, 48), 200));
        assertThat(draft.feature())
                .isEqualTo(json("{'type':'Feature','id':'fallback','geometry':{'type':'Point','coordinates':[2,48]},"
                        + "'properties':{'radius_meters':200,'name':'Ring'}}"));
    }

    @Test
    void aLineWithARadiusIsACorridor() {
        assertThat(read("{'type':'MultiLineString','coordinates':[[[2,48,9],[3,49,9]]],'radius_meters':50}")
                        .shape())
                .isEqualTo(Shape.corridor(new double[] {2, 48, 3, 49}, 50));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'type':'Polygon','coordinates':[[[0,0],[1,1],[1,0],[0,1],[0,0]]]   | crosses
            'type':'Point','coordinates':[2,48],'radius_meters':20             | so 5.0 m is used
            'type':'Point','coordinates':[2,48],'radius_meters':99,'assets':[] | applies to no asset
            """)
    void warns(String members, String warning) {
        assertThat(read("{" + members + "}").warnings())
                .anyMatch(each -> each.message().contains(warning));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'trigger_on':'always'    | trigger_on         | one of enter, exit, both
            'active':'maybe'         | active             | true or false
            'exit_margin_meters':15  | exit_margin_meters | must exceed
            'debounce_seconds':-1    | debounce_seconds   | between 0 and
            'dwell_seconds':1e300    | dwell_seconds      | between 0 and
            'dwell_seconds':'1,500'  | dwell_seconds      | number
            'consumers':[{}]         | consumers          | string or an integer
            'name':['a']             | name               | string
            """)
    void refusesABadSetting(String properties, String field, String cause) {
        assertRefused(fence("yard", properties), field, "Fence 'yard'", cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'type':'Feature','geometry':null                             | geometry      | missing
            'type':'Point','coordinates':[2,48]                          | radius_meters | needs radius_meters
            'type':'circle','center_lat':48,'radius_meters':5            | center_lng    | number
            'type':'Polygon','coordinates':[[1,2],[3,4],[5,2]]           | coordinates   | [[[lng, lat], ...]]
            'type':'Polygon','coordinates':[[[1,1],[2,2],[3,3]]]         | geometry      | area
            'type':'Polygon','coordinates':[[[30,-97],[31,-97],[30,-98]]]| geometry      | swapped
            'type':'Point','coordinates':[500000,5e6],'radius_meters':5  | geometry      | projected
            'type':'Box'                                                 | geometry      | 'Box'
            """)
    void refusesABadGeometry(String members, String field, String cause) {
        assertRefused("{" + members + "}", field, "Feature 1", cause);
    }

    @Test
    void aProjectedCrsIsRefusedThoughItsNumbersWouldPassForDegrees() {
        String body = "{'type':'FeatureCollection','crs':{'type':'name','properties':{'name':'%s'}},'features':[{"
                + CIRCLE + "}]}";

        assertRefused(body.replace("%s", "urn:ogc:def:crs:EPSG::3857"), "crs", "3857", "projected");
        assertRefused(body.replace("%s", "EPSG:24326"), "crs", "24326");
        assertThat(reader.readAll(json(body.replace("%s", "urn:ogc:def:crs:OGC:1.3:CRS84"))))
                .hasSize(1);
    }

    @Test
    void aCollectionGetsDistinctIds() {
        String unnamed = "{" + CIRCLE + "}";

        assertThat(reader.readAll(json(collection(unnamed, unnamed))))
                .extracting(FenceDraft::id)
                .hasSize(2)
                .doesNotHaveDuplicates();
        assertRefused(collection(fence("42", ""), "{'id':42," + CIRCLE + "}"), "id", "Two features", "'42'");
    }

    @Test
    void namesEachLimit() {
        assertRefused(fence("x".repeat(129), ""), "id", "128");
        assertRefused(fence("yard", "'note':'" + "x".repeat(16 * 1024) + "'"), "properties", "16 KB");
        assertRefused(
                fence("yard", "'name':'" + "é".repeat(480) + "','consumers':['" + "x".repeat(99) + "']"),
                "name",
                "1 KB");
        assertThat(read(corridor(100_000)).vertexCount()).isEqualTo(100_000);
        assertRefused(corridor(100_001), "geometry", "100,000 vertices");
    }

    private static String fence(String id, String properties) {
        return "{'type':'Feature','id':'" + id + "','properties':{" + properties
                + "},'geometry':{'type':'Polygon','coordinates':[[[10,50],[10.01,50],[10.01,50.01],[10,50]]]}}";
    }

    private static String collection(String... features) {
        return "{'type':'FeatureCollection','features':[" + String.join(",", features) + "]}";
    }

    private static String corridor(int vertices) {
        return IntStream.range(0, vertices)
                .mapToObj(i -> "[" + i + "e-4,1]")
                .collect(Collectors.joining(",", "{'type':'LineString','radius_meters':50,'coordinates':[", "]}"));
    }

    private void assertRefused(String body, String field, String... words) {
        assertThatThrownBy(() -> reader.readAll(json(body)))
                .hasMessageContainingAll(words)
                .isInstanceOfSatisfying(
                        Problem.class, problem -> assertThat(problem.field()).isEqualTo(field));
    }

    private FenceDraft read(String feature) {
        return reader.read(json(feature), "fallback");
    }

    private static ObjectNode json(String singleQuoted) {
        return Json.parseObject(singleQuoted.replace('\'', '"').getBytes(UTF_8));
    }
}
