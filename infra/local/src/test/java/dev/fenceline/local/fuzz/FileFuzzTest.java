package dev.fenceline.local.fuzz;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileFuzzTest {
    @TempDir
    Path folder;

    @Test
    void anyFileGivesAResultOrARefusal() throws Exception {
        var jazzer = new Jazzer(folder);
        for (Parser parser : Parser.values()) {
            for (byte[] seed : parser.seeds) {
                parser.reading.accept(seed); // A seed that is refused would lead nowhere.
                jazzer.addSeed(List.of(Parser.values()).indexOf(parser), seed);
            }
        }

        jazzer.assertFindsNothing(Parser.class);
    }
}
