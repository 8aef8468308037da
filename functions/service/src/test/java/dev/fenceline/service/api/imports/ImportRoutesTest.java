package dev.fenceline.service.api.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.TestService;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportRoutesTest {
    private static final String IMPORT = "/fences/import?name=sites.csv";
    private static final String HEADER = "id,name,lat,lng,radius,note\n";
    private static final String SITES = HEADER + "a,Quay,52,4,100\nb,Yard,53,4,20\nc,Pin,54,4,\n";

    /** With their notes, these many make three batches. */
    private static final int MANY = 1_200;

    private final TestService test = new TestService();
    private final ApiClient api = test.admin;

    @Test
    void aDryRunAnswersAsTheImportThenDoesAndSavesNothing() {
        JsonNode dry = ((ObjectNode) api.ok("POST", IMPORT + "&dry_run=true", SITES)).without("preview");
        assertThat(storedIds()).isEmpty();

        assertThat(api.ok("POST", IMPORT, SITES)).isEqualTo(dry);
        assertThat(storedIds()).containsExactly("a", "b");
        assertThat(dry.get("create"))
                .hasToString("[{\"id\":\"a\",\"name\":\"Quay\"},{\"id\":\"b\",\"name\":\"Yard\"}]");
        assertThat(dry.at("/skipped/0").toString()).contains("\"id\":\"c\"", "\"name\":\"Pin\"", "not_a_fence");
        assertThat(dry.at("/warnings/0/fence_id").asText()).isEqualTo("b");
        assertThat(dry.get("next").isNull()).isTrue();
        assertThat(test.memory.blobs.list("imports/")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PATCH  | /fences/a | {"name":"Theirs"}
            DELETE | /fences/a | ''
            PUT    | /fences/b | {"type":"Feature","properties":{"radius_meters":90},"geometry":{"type":"Point","coordinates":[1,1]}}
            """)
    void anImportThatIsHeldToItsPreviewOverwritesNoEditSince(String method, String target, String body) {
        api.ok("POST", IMPORT, HEADER + "a,Old,52,4,100\n");
        String held = IMPORT + "&preview="
                + api.ok("POST", IMPORT + "&dry_run=true", SITES).get("preview").asText();
        assertThat(api.call(method, target, body).status()).isLessThan(300);
        JsonNode theirs = api.get("/fences");

        var refusal = api.call("POST", held, SITES);

        assertThat(refusal.status()).isEqualTo(412);
        assertThat(refusal.json().get("code").asText()).isEqualTo("changed_since_preview");
        assertThat(api.get("/fences")).isEqualTo(theirs);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PATCH  | {"name":"Theirs"} | saved
            DELETE | ''                | deleted
            """)
    void aLargeImportThatIsHeldToItsPreviewMindsOnlyEditsOfItsOwnFences(String method, String body, String edit) {
        api.ok("POST", IMPORT, HEADER + "last,Old,1,1,100\n");
        String target = upload(many("50"), Limits.REQUEST_BYTES);
        String held = target + "&preview="
                + api.ok("POST", target + "&dry_run=true", "").get("preview").asText();
        api.ok("POST", IMPORT, SITES);

        JsonNode step = api.ok("POST", held, "");
        while (step.get("done").asInt() == 0) {
            step = api.ok("POST", "/fences/import?cursor=" + step.get("next").asText(), "");
        }
        api.ok(method, "/fences/last", body);
        JsonNode theirs = api.call("GET", "/fences/last", "").json();
        String rest = "/fences/import?cursor=" + step.get("next").asText();

        assertThatThrownBy(() -> parts(rest))
                .hasMessageContaining("fences are saved. Of the next: The fence 'last' was " + edit + " while");
        assertThat(api.call("GET", "/fences/last", "").json()).isEqualTo(theirs);
    }

    @Test
    void aPreviewShowsShapesAndWhatTheyReplace() {
        api.ok("POST", IMPORT, SITES);

        JsonNode answer = api.ok("POST", IMPORT + "&dry_run=true&shapes=true", SITES.replace("Quay,52", "Pier,51"));

        assertThat(answer.get("unchanged").asInt()).isEqualTo(1);
        assertThat(answer.get("replace").toString().replace('"', '\''))
                .isEqualTo("[{'id':'a','name':'Pier','replaces_name':'Quay','fields':['geometry','name'],"
                        + "'geometry':{'type':'Point','coordinates':[4.0,51.0]},'radius_meters':100}]");
    }

    @Test
    void aLargeFileGoesInPiecesAndIsAnsweredInParts() {
        String target = upload(many("50"), Limits.REQUEST_BYTES);

        List<JsonNode> dry = parts(target + "&dry_run=true");
        assertThat(storedIds()).isEmpty();
        List<JsonNode> saved = parts(target);

        assertThat(created(dry)).hasSize(MANY).isEqualTo(created(saved));
        assertThat(storedIds()).containsExactlyInAnyOrderElementsOf(created(saved));
        assertThat(saved.get(saved.size() - 1).get("done").asInt()).isEqualTo(MANY);
        String lastCursor = "/fences/import?cursor="
                + saved.get(saved.size() - 2).get("next").asText();
        assertThat(api.ok("POST", lastCursor, "").get("create")).isEmpty();
        assertThat(test.clientFor("other", Scope.ADMIN)
                        .call("POST", lastCursor, "")
                        .status())
                .isEqualTo(404);
    }

    @Test
    void aFaultInTheLastFenceOfALargeFileSavesNothing() {
        String target = upload(many("-1"), Limits.REQUEST_BYTES);

        assertThatThrownBy(() -> parts(target))
                .hasMessageContaining("sites.csv: Fence 'last' (line " + (MANY + 1) + ")");
        assertThat(storedIds()).isEmpty();
    }

    @Test
    void anArchiveIsReadAcrossItsPieces() throws IOException {
        var archive = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(archive)) {
            for (String name : List.of("north.csv", "south.csv")) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write(SITES.getBytes(UTF_8));
            }
        }
        String target = upload(archive.toByteArray(), 7);

        assertThat(api.call("POST", target, "").json().get("code").asText()).isEqualTo("layer_needed");
        assertThat(api.ok("POST", target + "&list_layers=true", "")).hasToString("{\"layers\":[\"north\",\"south\"]}");
        assertThat(api.ok("POST", target + "&layer=south", "").get("create")).hasSize(2);
    }

    @Test
    void anUploadBelongsToItsOwnerAndNeedsEveryPiece() {
        String target = upload(SITES.getBytes(UTF_8), 30);

        assertThat(test.clientFor("other", Scope.ADMIN).call("POST", target, "").detail())
                .contains("has []");
        assertThat(test.clientFor("default", Scope.READ)
                        .call("POST", target, "")
                        .status())
                .isEqualTo(403);
        assertThat(api.call("POST", target.replace("pieces=3", "pieces=2"), "").detail())
                .contains("has [0, 1, 2]");
        api.ok("PUT", "/fences/import/my-upload/2", "\n");
        assertThat(api.call("POST", target, "").status()).isEqualTo(200);
        api.ok("DELETE", "/fences/import/my-upload", "");
        assertThat(test.memory.blobs.list("imports/")).isEmpty();
    }

    @Test
    void abandonedUploadsAreClearedAway() {
        for (int i = 0; i <= Scratch.FOLDERS_PER_OWNER; i++) {
            test.memory.clock.advance(Duration.ofSeconds(1));
            api.ok("PUT", "/fences/import/upload-0" + i + "/0", "x");
        }
        assertThat(test.memory.blobs.list("imports/"))
                .hasSize(2 * Scratch.FOLDERS_PER_OWNER)
                .noneMatch(name -> name.contains("upload-00"));

        test.memory.clock.advance(Duration.ofHours(25));
        test.clientFor("other", Scope.ADMIN).ok("PUT", "/fences/import/new-upload/0", "x");
        assertThat(test.memory.blobs.list("imports/")).allMatch(name -> name.contains("new-upload"));
    }

    @Test
    void anUploadPastTheLimitIsRefused() {
        // Only the names of the stored pieces count, so these need no bytes.
        api.ok("PUT", "/fences/import/my-upload/0", "x");
        String name = test.memory.blobs.list("imports/").get(1);
        test.memory.blobs.put(name.replace("piece-0-1", "piece-1-" + ((Upload.MAX_MEGABYTES << 20) - 1)), new byte[0]);

        assertThat(api.call("PUT", "/fences/import/my-upload/2", "x").status()).isEqualTo(413);
    }

    @ParameterizedTest
    @CsvSource({
        "POST, /fences/import, name",
        "POST, /fences/import?name=a&dryrun=true, dryrun",
        "POST, /fences/import?name=a&dry_run, dry_run",
        "POST, /fences/import?name=a&dry_run=yes, dry_run",
        "POST, /fences/import?name=a&crs=Mars, crs",
        "POST, /fences/import?name=a&name_property=title, name_property",
        "POST, /fences/import?name=a&upload=my-upload&pieces=1, upload",
        "POST, /fences/import?cursor=x, cursor",
        "PUT, /fences/import/..%2F..%2Fsegments/0, upload",
        "PUT, /fences/import/my-upload/100, piece"
    })
    void aBadParameterIsNamedAndNothingIsSaved(String method, String target, String field) {
        ApiClient.Reply reply = api.call(method, target, SITES);

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.json().get("field").asText()).isEqualTo(field);
        assertThat(storedIds()).isEmpty();
    }

    private static byte[] many(String lastRadius) {
        String note = "x".repeat(15_000);
        return IntStream.range(1, MANY)
                .mapToObj(i -> ",Site," + i / 20 + ",4,50," + note + "\n")
                .collect(Collectors.joining("", HEADER, "last,,1,2," + lastRadius))
                .getBytes(UTF_8);
    }

    /** Sends the last piece first. Returns the target that imports them. */
    private String upload(byte[] file, int pieceBytes) {
        int pieces = (file.length + pieceBytes - 1) / pieceBytes;
        for (int piece = pieces - 1; piece >= 0; piece--) {
            byte[] bytes =
                    Arrays.copyOfRange(file, piece * pieceBytes, Math.min(file.length, (piece + 1) * pieceBytes));
            assertThat(api.call("PUT", "/fences/import/my-upload/" + piece, Map.of(), bytes)
                            .status())
                    .isEqualTo(204);
        }
        return IMPORT + "&upload=my-upload&pieces=" + pieces;
    }

    private List<JsonNode> parts(String target) {
        List<JsonNode> parts = new ArrayList<>(List.of(api.ok("POST", target, "")));
        while (parts.get(parts.size() - 1).hasNonNull("next")) {
            parts.add(api.ok(
                    "POST",
                    "/fences/import?cursor="
                            + parts.get(parts.size() - 1).get("next").asText(),
                    ""));
        }
        return parts;
    }

    private static List<String> created(List<JsonNode> parts) {
        return parts.stream()
                .flatMap(part -> part.get("create").valueStream())
                .map(fence -> fence.get("id").asText())
                .toList();
    }

    private List<String> storedIds() {
        return api.column("/fences?limit=1000", "id");
    }
}
