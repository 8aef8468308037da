package dev.fenceline.local.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AssetsCommandTest extends ClientFixture {
    @Test
    void aTableSetsItsColumnsAndLeavesTheRest() {
        api.ok("PATCH", "/assets/van", "{'name':'Old','tags':['old'],'max_speed_kph':200}");
        Path table = file("fleet.csv", "asset_id,name,tags,event_data,colour\nvan,,cold;big,\"{\"\"a\"\":1}\",red\n");

        assertThat(run("assets", "import", table, "--dry-run").lines())
                .containsExactly("{\"id\":\"van\",\"name\":null,\"tags\":[\"cold\",\"big\"],\"event_data\":{\"a\":1}}");
        assertThat(writes).isEmpty();
        assertThat(run("assets", "import", table).err())
                .contains("'colour'", "Set name, tags, event_data for 1 asset.");
        assertThat(run("assets", "list", "--tag", "cold").lines())
                .singleElement()
                .asString()
                .contains("\"name\":null,\"tags\":[\"cold\",\"big\"],\"event_data\":{\"a\":1},\"max_speed_kph\":200");
    }

    @Test
    void aLongTableGoesInPiecesAndAFailureSaysHowFarItGot() {
        Path table = file(
                "fleet.csv",
                IntStream.range(0, 2_500)
                        .mapToObj(i -> i + ",cold")
                        .collect(Collectors.joining("\n", "id,tags\n", "")));
        front = request -> writes.size() == 2 ? trouble(Problem.Kind.INTERNAL) : pass(request);

        run("assets", "import", table).assertFailed(1, "1,000 profiles of 2500", "again is safe");
        assertThat(run("assets", "import", table).status()).isZero();
        assertThat(api.items("/assets?tag=cold&limit=1000")).hasSize(2_500);
    }

    @Test
    void nearListsTheClosestFirstAlsoWestOfGreenwich() {
        api.ok(
                "POST",
                "/locations",
                "[{'device_id':'a','lat':30.02,'lng':-97},{'device_id':'b','lat':30.01,'lng':-97},{'device_id':'c','lat':31,'lng':-97}]");
        test.drain();

        assertThat(run("assets", "list", "--near", "-97,30", "--within-meters", "5000")
                        .lines())
                .satisfiesExactly(
                        first -> assertThat(first).contains("\"id\":\"b\"", "\"distance_meters\":1108.5"),
                        second -> assertThat(second).contains("\"id\":\"a\""));
        run("assets", "list", "--near", "-97,30").assertFailed(2, "--within-meters");
    }

    @Test
    void theListAsCsvImportsAsItWas() {
        List<String> texts = List.of(
                "van",
                "12.0",
                "=1+1",
                "'=1",
                "'t Hoekje",
                "#1",
                "Total",
                "a;b",
                "[a]",
                "none",
                "Zoe\u0308",
                "3.56938E+14",
                "-5");
        List<Map<String, Object>> profiles = texts.stream()
                .map(text -> Map.<String, Object>of(
                        "id",
                        text,
                        "name",
                        " " + text,
                        "tags",
                        List.of(text),
                        "event_data",
                        Map.of("a", text),
                        "max_speed_kph",
                        90.5,
                        "offline_after_seconds",
                        600))
                .toList();
        api.ok("PATCH", "/assets", Json.text(Map.of("items", profiles)).replace("'", "\\u0027"));
        api.ok("PATCH", "/assets/plain", "{'name':'Blue van','tags':['cold','north']}");

        test.drain();
        var listed = run("assets", "list", "--format", "csv");

        assertThat(listed.lines())
                .startsWith("asset_id,name,tags,event_data,max_speed_kph,offline_after_seconds")
                .contains("plain,Blue van,\"cold;north\",,,")
                .noneMatch(line -> line.startsWith("="));
        assertThat(run("assets", "import", file("fleet.csv", listed.out()), "--dry-run")
                        .lines())
                .map(line -> Json.parseObject(line.getBytes(UTF_8)))
                .hasSize(texts.size() + 1)
                .containsAll(profiles.stream()
                        .map(profile -> Json.parseObject(Json.bytes(profile)))
                        .toList());
    }

    @Test
    void oneBadRowSavesNothing() {
        run("assets", "import", file("fleet.csv", "asset_id,max_speed_kph\nvan,90\ncar,fast\n"))
                .assertFailed(2, "fleet.csv", "line 3", "'fast'");
        assertThat(writes).isEmpty();
    }
}
