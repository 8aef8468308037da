package dev.fenceline.local.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.formats.value.Times;
import dev.fenceline.local.cli.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LocalFileTest extends ScratchFiles {
    private static final String PINGS = "van;breite;laenge;zeit;v\na;52;4;03/04/2024 08:00;10";
    private static final String FENCES = "name,x,y,radius,title\nyard,445277.96,6800125.45,100,North yard";

    @Test
    void everyFlagReachesTheReaders() {
        Run run = Run.of(
                "replay",
                "--fences",
                file("f.csv", FENCES),
                "--crs",
                "EPSG:3857",
                "--name-property",
                "title",
                "--pings",
                file("p.csv", PINGS),
                "--asset-column",
                "van",
                "--lat-column",
                "breite",
                "--lng-column",
                "laenge",
                "--time-column",
                "zeit",
                "--speed-column",
                "v",
                "--date-order",
                "day-first",
                "--timezone",
                "+02:00");

        assertThat(run.lines()).singleElement().asString().contains("North yard", "2024-04-03T06:00:00Z");
        assertThat(run.err()).contains("Note: Converted from", "Note: The speeds in 'v' are not used", "--speed-unit");
    }

    @Test
    void aShapefileFindsItsOtherPartsInEitherCase() {
        Path shp = file("my.sites.shp", "");
        file("my.sites.DBF", "");

        LocalFile.read(shp, source -> {
            try {
                assertThat(source.beside("dbf")).isPresent();
                return assertThat(source.beside("prj")).isEmpty();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    @Test
    void aPipeIsReadAgainWhenALaterDateSettlesEarlierOnes() throws Exception {
        Path pipe = folder.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        var writing = CompletableFuture.runAsync(
                () -> file("pipe", "asset,lat,lng,ts\na,1,2,03/04/2024 08:00\na,1,2,13/04/2024 08:00"));

        assertThat(Times.iso(LocalFiles.pings(pipe).pings().timeMillis(0))).isEqualTo("2024-04-03T08:00:00Z");
        writing.join();
    }

    @Test
    void whatIsNoFileIsNamed() {
        assertThatThrownBy(() -> LocalFiles.pings(folder.resolve("absent.csv"))).hasMessageContaining("no such file");
        assertThatThrownBy(() -> LocalFiles.fences(folder)).hasMessageContaining("folder");
    }
}
