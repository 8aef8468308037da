package dev.fenceline.formats.fence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Schedule;
import dev.fenceline.engine.WeeklyHours;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Warning;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FencePropertiesTest {
    private static final String HOURS = "{'timezone':'Europe/Berlin','windows':["
            + "{'days':['mon','Tuesday'],'from':'22:00','to':'6:00'},{'from':'12:00:00','to':'24:00'}]}";

    private final FenceReader reader = new FenceReader(FenceRules.DEFAULTS);

    @Test
    void readsSchedulesTagsAndData() {
        FenceDraft draft = read("'assets':['van'],'asset_tags':['cold',7],'active_from':'2024-05-20T09:00:00+02:00',"
                + "'active_until':'2024-06-01T00:00:00Z','active_hours':" + HOURS + ",'speed_limit_kph':12.5,"
                + "'expect_visit':true,'delete_at':1717286400,'event_data':{'order':7}");

        var hours = new WeeklyHours(
                ZoneId.of("Europe/Berlin"),
                List.of(
                        new WeeklyHours.Window(
                                Set.of(DayOfWeek.MONDAY, DayOfWeek.TUESDAY), LocalTime.of(22, 0), LocalTime.of(6, 0)),
                        new WeeklyHours.Window(EnumSet.allOf(DayOfWeek.class), LocalTime.NOON, LocalTime.MIDNIGHT)));
        assertThat(draft.rules())
                .isEqualTo(FenceRules.DEFAULTS
                        .withAssets(Set.of("van"))
                        .withAssetTags(Set.of("cold", "7"))
                        .withSchedule(
                                new Schedule(millis("2024-05-20T07:00:00Z"), millis("2024-06-01T00:00:00Z"), hours))
                        .withSpeedLimitKph(12.5)
                        .withExpectVisit(true));
        assertThat(draft.deleteAtMillis()).isEqualTo(millis("2024-06-02T00:00:00Z"));
        assertThat(draft.routing().eventData()).isEqualTo("{\"order\":7}");
        assertThat(draft.warnings()).isEmpty();
        assertThat(reader.read(draft.feature(), "other")).isEqualTo(draft);
    }

    @Test
    void aTablesCellsGiveTheSameFence() {
        ObjectNode fromCells = circle("'assets':'van','Asset_Tags':'cold; 7','ACTIVE_FROM':'2024-05-20 09:00+02',"
                + "'speed_limit_kph':' 12.5','expect_visit':'Yes','delete_at':'1717286400','active_until':''");
        fromCells
                .withObjectProperty("properties")
                .put("active_hours", HOURS.replace('\'', '"'))
                .put("event_data", "{\"order\": 7}");

        assertThat(reader.read(fromCells, "yard").feature())
                .isEqualTo(read("'assets':['van'],'asset_tags':['cold','7'],'active_from':'2024-05-20T07:00:00Z',"
                                + "'speed_limit_kph':12.5,'expect_visit':true,'delete_at':'2024-06-02T00:00:00Z',"
                                + "'active_hours':" + HOURS + ",'event_data':{'order':7}")
                        .feature());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'active_from':'2024-05-20T09:00:00'      | active_from     | invalid_fence_time
            'active_from':'2024-05-20'               | active_from     | invalid_fence_time
            'delete_at':20240520                     | delete_at       | invalid_fence_time
            'delete_at':1e30                         | delete_at       | invalid_fence_time
            'delete_at':{}                           | delete_at       | invalid_fence_time
            'active_until':'2024-02-30T09:00:00Z'    | active_until    | invalid_time
            'active_from':2e9,'active_until':2e9     | active_until    | invalid_fence_rule
            'speed_limit_kph':0                      | speed_limit_kph | invalid_fence_rule
            'speed_limit_kph':'fast'                 | speed_limit_kph | invalid_number
            'asset_tags':[' ']                       | asset_tags      | invalid_tag
            'event_data':[1]                         | event_data      | invalid_event_data
            'event_data':'order 7'                   | event_data      | invalid_event_data
            'active_hours':'ask at the gate'         | active_hours    | invalid_fence_property
            'expect_visit':true,'assets':['a']       | expect_visit    | invalid_fence_rule
            'expect_visit':true,'active_until':2e9   | expect_visit    | invalid_fence_rule
            'expect_visit':true,'assets':['a'],'active_until':2e9,'delete_at':2e9 | delete_at | invalid_fence_rule
            """)
    void aRefusalIsA400ThatNamesTheField(String properties, String field, String code) {
        assertThatThrownBy(() -> read(properties)).isInstanceOfSatisfying(Problem.class, problem -> {
            assertThat(problem.kind()).isEqualTo(Problem.Kind.INVALID);
            assertThat(problem.field()).isEqualTo(field);
            assertThat(problem.code().text()).isEqualTo(code);
            assertThat(problem.detail()).contains("Fence 'yard'", field);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'timezone':'Mars/Olympus','windows':[]                             | Mars/Olympus
            'windows':[{'from':'08:00','to':'09:00'}]                          | needs a timezone
            'timezone':'UTC'                                                   | needs windows
            'timezone':'UTC','windows':[]                                      | 1 to 100 windows
            'timezone':'UTC','windows':['08:00-09:00']                         | each window's 'from'
            'timezone':'UTC','windows':[{'from':'8pm','to':'09:00'}]           | 8pm
            'timezone':'UTC','windows':[{'from':'08:00','to':'24:30'}]         | 24:30
            'timezone':'UTC','windows':[{'day':'mon','from':'8:00','to':'9:00'}] | not 'day'
            'timezone':'UTC','windows':[{'days':[1],'from':'8:00','to':'9:00'}] | not '1'
            'timezone':'UTC','windows':[{'days':[],'from':'8:00','to':'9:00'}] | no days
            """)
    void saysWhatIsWrongWithActiveHours(String members, String cause) {
        assertThatThrownBy(() -> read("'active_hours':{" + members + "}"))
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        Problem.class, problem -> assertThat(problem.field()).isEqualTo("active_hours"));
    }

    @Test
    void weeklyHoursMustCloseOnceBeforeTheFenceIsDeleted() {
        String job = "'expect_visit':true,'assets':['a'],'active_from':'2024-05-20T00:00:00Z',"
                + "'active_hours':{'timezone':'UTC','windows':[{'from':'08:00','to':'09:00'}]},'delete_at':";

        assertThat(read(job + "'2024-05-20T09:00:01Z'").rules().expectVisit()).isTrue();
        assertThatThrownBy(() -> read(job + "'2024-05-20T08:30:00Z'")).hasMessageContaining("before delete_at");
    }

    @Test
    void eventDataIsLimitedAndNeverQuoted() {
        assertThat(read("'event_data':{'k':'" + "x".repeat(1016) + "'}")
                        .routing()
                        .eventData())
                .hasSize(1024);
        assertThatThrownBy(() -> read("'event_data':{'k':'" + "x".repeat(1017) + "'}"))
                .hasMessageContaining("event_data")
                .hasMessageNotContaining("xx");
    }

    @ParameterizedTest
    @CsvSource({
        "dwell_second, MISSPELT_PROPERTY, dwell_seconds",
        "dwellSeconds, MISSPELT_PROPERTY, dwell_seconds",
        "actvie_untli, MISSPELT_PROPERTY, active_until",
        "speed_limit_mph, MISSPELT_PROPERTY, speed_limit_kph",
        "deleteat, MISSPELT_PROPERTY, delete_at",
        "DEBOUNCE_S, SHORTENED_PROPERTY, debounce_seconds",
        "active_fro, SHORTENED_PROPERTY, active_from"
    })
    void warnsOfANameThatIsNearlyOurs(String given, FenceWarning code, String meant) {
        FenceDraft draft = read("'" + given + "':60");

        assertThat(draft.warnings()).extracting(Warning::code).containsExactly(code);
        assertThat(draft.warnings().get(0).message()).contains(given, meant);
        assertThat(draft.rules()).isEqualTo(FenceRules.DEFAULTS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"names", "asset", "action", "customers", "dwell_sec", "created_by"})
    void otherNamesGetNoWarning(String name) {
        assertThat(read("'" + name + "':60").warnings()).isEmpty();
    }

    @Test
    void anEmptyListOfAssetsIsFineBesideTags() {
        assertThat(read("'assets':[],'asset_tags':['cold']").warnings()).isEmpty();
        assertThat(read("'asset_tags':[]").warnings())
                .extracting(Warning::code)
                .containsExactly(FenceWarning.APPLIES_TO_NO_ASSET);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'name':'New'                                        | true
            'dwell_seconds':60,'active':false                   | true
            'geometry':{'type':'Point','coordinates':[2,48]}    | true
            'geometry':{'type':'Point','coordinates':[3,48]}    | false
            'radius_meters':300                                 | false
            'enter_margin_meters':20                            | false
            """)
    void aPatchChecksTheShapeOnlyIfItMayHaveChanged(String patch, boolean keepsShape) {
        FenceDraft before = read("");
        var stored = new FenceReader.Stored(before.feature(), before.shape(), before.vertexCount());

        FenceDraft after = reader.readPatched("yard", stored, json("{" + patch + "}"));

        if (keepsShape) {
            assertThat(after.shape()).isSameAs(before.shape());
        } else {
            assertThat(after.shape()).isNotSameAs(before.shape());
        }
        assertThat(after).isEqualTo(reader.read(after.feature(), "yard"));
    }

    private FenceDraft read(String properties) {
        return reader.read(circle(properties), "yard");
    }

    private static ObjectNode circle(String properties) {
        return json("{'type':'Point','coordinates':[2,48],'radius_meters':200,'properties':{" + properties + "}}");
    }

    private static ObjectNode json(String singleQuoted) {
        return Json.parseObject(singleQuoted.replace('\'', '"').getBytes(UTF_8));
    }

    private static long millis(String iso) {
        return Instant.parse(iso).toEpochMilli();
    }
}
