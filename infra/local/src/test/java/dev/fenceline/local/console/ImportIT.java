package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.local.files.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Importing files of fences. */
class ImportIT extends OnEmbeddedServer {
    @Test
    void anyFormatIsPreviewedAndSaysWhatItWillReplace() {
        open("fences");
        drop(
                "yards.csv",
                "id,name,lat,lng,radius_meters\np1,North yard,50.005,10.005,100\np2,South yard,50,10.005,80\n");
        expectText("Nothing is saved yet.");
        expectAddress("map=1\\d/50\\.002\\d+/10\\.00\\d+");
        assertThat(get("/fences").get("items").size()).isZero();
        button("Import: add 2").click();
        expectText("Saved 2 fences.");

        drop("more.kml", """
                <kml xmlns='http://www.opengis.net/kml/2.2'><Document>
                  <Placemark><name>Quay</name><ExtendedData><Data name='id'><value>p1</value></Data></ExtendedData>
                    <Polygon><outerBoundaryIs><LinearRing><coordinates>10,50.004 10.004,50.004 10.004,50.006 10,50.004
                    </coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark>
                  <Placemark><name>Dock</name>
                    <Polygon><outerBoundaryIs><LinearRing><coordinates>10.007,50 10.01,50 10.01,50.003 10.007,50
                    </coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark>
                  <Placemark><name>A pin</name><Point><coordinates>10,50</coordinates></Point></Placemark>
                </Document></kml>""");
        expectText("will be replaced:North yard, by Quay");
        expectText("A pin");
        assertThat(page.locator(".preview-label")).hasText(new String[] {"Quay", "Dock"});
        screenshot("importPreview");
        button("Import: add 1 and replace 1").click();
        expectText("Saved 2 fences.");
        assertThat(get("/fences").findValuesAsText("name")).containsExactlyInAnyOrder("Quay", "South yard", "Dock");

        drop(
                "swapped.geojson",
                "{'type':'Feature','properties':{'radius_meters':50},'geometry':{'type':'Point','coordinates':[30,-97]}}");
        assertThat(page.locator("#panel .note.error")).containsText("swapped");
        expectText("latitude from -90 to 90");
    }

    @Test
    void aLargeFileIsSentInPiecesAndOnlyWhatIsInViewIsDrawn() {
        String padding = "x".repeat(1_800);
        String file = collection(IntStream.range(0, 2_500)
                .mapToObj(i -> "{'type':'Feature','properties':{'name':'Stop','radius_meters':60,'note':'" + padding
                        + "'},'geometry':{'type':'Point','coordinates':[" + (10 + i % 50 / 100.0) + ","
                        + (50 + Math.floorDiv(i, 50) / 200.0) + "]}}"));
        open("fences");
        drop("stops.geojson", file);
        button("Import: add 2,500").click();
        expectText("Saved 2,500 fences.");
        page.navigate("/#/fences?map=10/50.12/10.25");
        assertThat(page.locator("#notices")).containsText("Only 2,000 fences");
        page.navigate("/#/fences?map=13/50.12/10.25");
        assertThat(page.locator("#notices")).isEmpty();
    }

    @Test
    void theUserChoosesALayerAndACoordinateSystem(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("survey.zip");
        try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (String layer : List.of("gates", "yards")) {
                zip.putNextEntry(new ZipEntry(layer + ".geojson"));
                zip.write(("{'type':'Feature','properties':{'name':'One of the " + layer + "','radius_meters':80},"
                                + "'geometry':{'type':'Point','coordinates':[500000,5540000]}}")
                        .replace('\'', '"')
                        .getBytes(UTF_8));
            }
        }
        open("import");
        page.waitForFileChooser(() -> button("Import file").click()).setFiles(file);
        expectText("Choose the one with the fences.");
        field("Layer or sheet").selectOption("yards");
        assertThat(page.locator("#panel .note.error")).containsText("“Coordinate system”");
        field("Coordinate system").fill("EPSG:25832");
        button("Read it again").click();
        button("Import: add 1").click();
        expectText("Saved 1 fence.");
        JsonNode saved = get("/fences").at("/items/0");
        assertThat(saved.at("/properties/name").asText()).isEqualTo("One of the yards");
        assertThat(saved.at("/geometry/coordinates/0").asDouble()).isCloseTo(9, within(1e-5));
    }

    @Test
    void featuresWithoutIdsGetThoseThatTheCommandLineGives(@TempDir Path folder) throws IOException {
        String features =
                collection(Stream.of("'name':'Gate'", "'NAME':' Gate '", "'id':'Dock'", "'name':'Dock'", "'name':null")
                        .map(name -> "{'type':'Feature','properties':{'radius_meters':50," + name
                                + "},'geometry':{'type':'Point','coordinates':[10.50,50]}}"));
        Path file = Files.writeString(folder.resolve("yards.geojson"), features.replace('\'', '"'));
        open("fences");
        page.waitForFileChooser(() -> button("Import file").click()).setFiles(file);
        button("Import: add 5").click();
        expectText("Saved 5 fences.");
        assertThat(get("/fences")
                        .get("items")
                        .valueStream()
                        .map(fence -> fence.get("id").asText()))
                .containsExactlyInAnyOrderElementsOf(LocalFiles.fences(file).drafts().stream()
                        .map(FenceDraft::id)
                        .toList());

        page.reload();
        page.waitForFileChooser(() -> button("Import file").click()).setFiles(file);
        expectText("Nothing to import");
    }

    @Test
    void anImportDoesWhatItsPreviewShowedOrPreviewsAgain() {
        save(fence("old", 3, "'name':'south YARD'"));
        open("fences");
        drop(
                "yards.csv",
                "id,name,site,lat,lng,radius_meters\np1,One,North yard,50,10,100\np2,Two,South yard,51,10,80\n");
        expectText("These are new:OneTwo");
        unfold("How to read it");
        field("Column of names").fill("site");
        button("Import: add 2").click();
        expectText("Nothing was imported, because you changed its options.");
        expectText("may be there twice:South yard");
        screenshot("importAgain");

        save(fence("p1", 0, "'name':'Theirs'"));
        button("Import: add 2").click();
        expectText("has been saved or deleted since the preview. Nothing was saved.");
        assertThat(get("/fences").findValuesAsText("name")).containsExactly("south YARD", "Theirs");
        button("Import: add 1 and replace 1").click();
        expectText("Saved 2 fences.");
        assertThat(get("/fences").findValuesAsText("name")).containsExactly("south YARD", "North yard", "South yard");
    }

    @Test
    void aFenceKeepsItsRulesUnlessItIsReplacedWholeAndThePreviewNamesWhatChanges() {
        String header = "id,name,lat,lng,radius_meters\n";
        open("fences");
        drop("yards.csv", header + "p1,Yard,50,10,100\n");
        button("Import: add 1").click();
        expectText("Saved 1 fence.");
        api("PATCH", "/fences/p1", "{'dwell_seconds':60}");

        drop("yards.csv", header + "p1,Yard,50,10,120\n");
        expectText("Yard (changes Radius)");
        field("Replace fences whole").check();
        expectText("Yard (changes Dwell after and Radius)");
        screenshot("importWhole");
        button("Import: replace 1").click();
        expectText("Saved 1 fence.");
        assertThat(get("/fences/p1").get("properties").has("dwell_seconds")).isFalse();
    }
}
