package dev.fenceline.formats.fencefile;

import static dev.fenceline.formats.testing.Inputs.assertRefused;
import static dev.fenceline.formats.testing.Inputs.fences;
import static dev.fenceline.formats.testing.Inputs.file;
import static dev.fenceline.formats.testing.Inputs.jsonFile;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.FileProblem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CirclesAndStubsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'id':7,'lat':47.5,'lng':-122,'radius':300,'dwell_seconds':60}]",
                "{'geofences':[{'fence_id':'7','latitude':'47.5','longitude':'-122','radius_km':0.3,'dwell_seconds':60}]}",
                "{'id':7,'type':'circle','center':{'lat':47.5,'lon':-122},'radius':'300 m','dwell_seconds':60}"
            })
    void aPlainObjectWithACentreAndARadiusIsACircle(String json) {
        FenceDraft circle = fences(jsonFile("a.json", json)).drafts().get(0);

        assertThat(circle.id()).isEqualTo("7");
        assertThat(circle.feature().at("/geometry/coordinates")).hasToString("[-122.0,47.5]");
        assertThat(circle.feature().at("/properties/radius_meters").asDouble()).isEqualTo(300);
        assertThat(circle.rules().dwellMillis()).isEqualTo(60_000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "POLYGON ((1 1, 2 2))",
                "POLYGON ((0.1 0.3, 0.2 0.6, 0.7 2.1))",
                "MULTIPOLYGON (((1 1, 2 2)), ((3 3, 3 3, 3 3)))",
                "POLYGON ((1 1, 2 1, 2 2), (1 1, 2 1, 2 2))"
            })
    void aShapeWithNoAreaIsSkippedAndListed(String stub) {
        // The loops of a figure of eight cancel in a sum of areas.
        FenceFile file = fences(file("a.csv", "name;WKT\nEight;POLYGON ((1 1, 2 2, 2 1, 1 2))\nStub;" + stub));

        assertThat(file.drafts()).extracting(FenceDraft::id).containsExactly("Eight");
        assertThat(file.skipped())
                .containsExactly(
                        new Skipped(null, "Stub", FileNote.NOT_A_FENCE, "'Stub' (line 3): its shape has no area."));
    }

    @Test
    void aNameGivesOneIdHoweverItsAccentsAreWritten() {
        assertThat(fences(file("a.csv", "name,lat,lng,radius\nZoe\u0308,1,2,90"))
                        .drafts()
                        .get(0)
                        .id())
                .isEqualTo("Zoë");
    }

    @Test
    void degreesWithMinutesAreNotTakenForAProjection() {
        assertRefused(
                () -> fences(file("a.csv", "lat,lng,radius\n4736.0,-12221.0,90")),
                FileProblem.CRS_UNKNOWN,
                "ddmm.mmmm");
    }
}
