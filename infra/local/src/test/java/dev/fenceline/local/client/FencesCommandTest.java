package dev.fenceline.local.client;

import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.cli.Run;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.keys.Scope;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FencesCommandTest extends ClientFixture {
    @Test
    void importingTwiceChangesNothing() {
        Path file = file("sites.csv", "name,lat,lng,radius\nDepot,50,10,20\nDepot,51,10,300\nPin,52,10,");

        Run first = run("fences", "import", file);
        Run second = run("fences", "import", file);

        assertThat(first.lines()).containsExactly("create Depot", "create Depot-2");
        assertThat(first.err()).contains("Skipped 'Pin' (line 4)", "Warning: fence 'Depot'", "2 created");
        assertThat(second.lines()).isEmpty();
        assertThat(second.err()).contains("2 unchanged");
    }

    @Test
    void aChangeInANumbersLastDigitIsImportedAndExported() {
        String serial = "12345678901234567890.12345678";
        run("fences", "import", jsonFile("a.json", fence("yard", 0, "'serial':" + serial + "1")));
        Path changed = jsonFile("b.json", fence("yard", 0, "'serial':" + serial + "2"));

        assertThat(run("fences", "import", changed).lines()).containsExactly("update yard (serial)");
        assertThat(run("fences", "import", changed).lines()).isEmpty();
        assertThat(run("fences", "export").lines().get(1)).contains(serial + "2");
    }

    @Test
    void storedRulesAreKeptUnlessTheFileBlanksOrReplacesThem() {
        api.ok("POST", "/fences", fence("yard", 0, "'dwell_seconds':600,'consumers':['acme']"));
        Path bare = jsonFile("bare.json", fence("yard", 0, ""));
        Path blank = jsonFile("blank.json", fence("yard", 0, "'consumers':null"));

        assertThat(run("fences", "import", bare).lines()).isEmpty();
        assertThat(run("fences", "import", bare, "--prune", "--dry-run").lines())
                .containsExactly("update yard (consumers, dwell_seconds)");
        assertThat(run("fences", "import", blank).lines()).containsExactly("update yard (consumers)");
        assertThat(run("fences", "import", bare, "--replace").lines()).containsExactly("update yard (dwell_seconds)");
    }

    @Test
    void aDryRunPrintsWhatPruningThenDoes() {
        api.ok(
                "POST",
                "/fences",
                collection(Stream.of(fence("same", 0, ""), fence("moved", 1, ""), fence("../a b+%", 2, ""))));
        Path file = jsonFile(
                "f.geojson", collection(Stream.of(fence("same", 0, ""), fence("moved", 3, ""), fence("new", 4, ""))));
        List<String> changes = List.of("update moved (geometry)", "create new", "delete ../a b+%");

        assertThat(run("fences", "import", file, "--dry-run").lines()).isEqualTo(changes.subList(0, 2));
        assertThat(run("fences", "import", file, "--prune", "--dry-run").lines())
                .isEqualTo(changes);
        assertThat(storedIds()).containsExactly("../a b+%", "moved", "same");
        assertThat(run("fences", "import", file, "--prune").lines()).isEqualTo(changes);
        assertThat(storedIds()).containsExactly("moved", "new", "same");
    }

    @Test
    void aFileThatIsEmptyOrPartlyBadChangesNothingEvenWithPrune() {
        api.ok("POST", "/fences", fence("kept", 0, ""));
        String partlyBad = collection(Stream.of(fence("good", 1, ""), fence("bad", 2, "'active':'maybe'")));

        run("fences", "import", jsonFile("a.json", partlyBad), "--prune").assertFailed(2, "'bad'", "active");
        run("fences", "import", jsonFile("b.json", collection(Stream.empty())), "--prune")
                .assertFailed(2, "no fence");
        assertThat(writes).isEmpty();
    }

    @Test
    void anImportThatFailsPartWaySaysWhatWasSavedAndASecondRunCompletesIt() {
        api.ok("POST", "/fences", fence("old", 0, ""));
        String note = "'note':'" + "x".repeat(5_000) + "'";
        Path file =
                jsonFile("big.geojson", collection(IntStream.range(0, 1_100).mapToObj(i -> fence("f" + i, i, note))));
        front = request -> writes.size() > 2 ? trouble(Problem.Kind.UNAVAILABLE) : pass(request);

        Run failed = run("fences", "import", file, "--prune");

        List<String> saved =
                failed.out().lines().map(line -> line.replace("create ", "")).toList();
        failed.assertFailed(1, "503", "Saved " + saved.size() + " of 1,100 fences and deleted 0 of 1", "again");
        assertThat(storedIds()).hasSize(saved.size() + 1).containsAll(saved).contains("old");

        front = this::pass;
        assertThat(run("fences", "import", file, "--prune").lines()).hasSize(1_100 - saved.size() + 1);
        assertThat(storedIds()).hasSize(1_100).doesNotContain("old");
        assertThat(writes).allMatch(request -> request.body().length < Limits.REQUEST_BYTES);
        assertThat(run("fences", "export").lines()).hasSize(1_100 + 2);
    }

    @Test
    void aDeleteWhoseAnswerWasLostCountsAsDone() {
        api.ok("POST", "/fences", collection(Stream.of(fence("kept", 0, ""), fence("old", 1, ""))));
        front = request -> {
            ApiResponse response = pass(request);
            return response.status() == 204 ? trouble(Problem.Kind.UNAVAILABLE) : response;
        };

        assertThat(run("fences", "import", jsonFile("f.json", fence("kept", 0, "")), "--prune")
                        .lines())
                .containsExactly("delete old");
    }

    @Test
    void anExportImportsAsTheSameFencesForAnotherOwner() {
        api.ok(
                "POST",
                "/fences",
                collection(Stream.of(
                        fence(
                                "yard",
                                0,
                                "'name':'Cour é','assets':[7],'active':false,'mine':{'a':[1.5,null,12345678901234567890]}"),
                        "{'type':'circle','id':7,'center_lat':1.25,'center_lng':190,'radius_meters':80}",
                        "{'type':'LineString','id':'road','coordinates':[[1,2,3],[1.5,2,3]],'radius_meters':40}")));
        Run export = run("fences", "export");
        Path file = file("export.geojson", export.out());

        assertThat(export.out()).contains("Cour é", "12345678901234567890").doesNotContain("owner_id", "updated_at");
        assertThat(run("fences", "import", file, "--prune").lines()).isEmpty();
        key = test.clientFor("other", Scope.ADMIN).key();
        assertThat(run("fences", "export").out()).isEqualTo("{\"type\":\"FeatureCollection\",\"features\":[\n]}\n");
        assertThat(run("fences", "import", file).lines()).hasSize(3);
        assertThat(run("fences", "export").out()).isEqualTo(export.out());
    }

    private List<String> storedIds() {
        return api.column("/fences?limit=1000", "id");
    }
}
