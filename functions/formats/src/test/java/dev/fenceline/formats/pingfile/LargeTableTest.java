package dev.fenceline.formats.pingfile;

import static dev.fenceline.formats.testing.Inputs.file;
import static dev.fenceline.formats.testing.Inputs.pings;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** A large CSV file is read in parts, on several threads. */
class LargeTableTest {
    private static final int ROWS = 6_000;
    private static final String PADDING = "x".repeat(300);

    /** What a part cannot settle by itself. */
    enum Twist {
        NONE(""),
        CELL_ACROSS_PARTS("q,1,2,1716226200,5,\"" + "line\n".repeat(120_000) + "\"\n"),
        SECOND_HEADER("asset,lng,lat,ts,speed_kph,note\n"),
        DATES_THAT_NEED_EACH_OTHER("q,1,2,03/04/2024 08:00\n" + "\n".repeat(600_000) + "q,1,2,13/04/2024 08:00\n"),
        REPEATED_HOUR(
                "q,1,2,2024-10-27 01:50\nq,1,2,2024-10-27 02:50\n" + "\n".repeat(600_000) + "q,1,2,2024-10-27 02:10\n");

        private final String text;

        Twist(String text) {
            this.text = text;
        }
    }

    @Property(tries = 15, seed = "61", shrinking = ShrinkingMode.OFF)
    void theResultIsThatOfReadingInOrder(@ForAll Twist twist, @ForAll long seed) {
        var random = new Random(seed);
        var text = new StringBuilder("\uFEFFReport\nasset,lat,lng,ts,speed_kph,note\n");
        int twistAt = random.nextInt(ROWS);
        for (int row = 0; row < ROWS; row++) {
            text.append(row == twistAt ? twist.text : "")
                    .append("a" + random.nextInt(1 + row / 20) + "," + random.nextInt(1, 120) + ",2,"
                            + (1716226200 + random.nextInt(900)))
                    .append("," + random.nextInt(-3, 50) + "," + PADDING
                            + List.of("\n", "\r\n", "\r").get(random.nextInt(3)));
        }
        // Parts are cut at line feeds, so a file with none is read in order.
        String uncut = text.toString().replace("\r\n", "\n").replace('\n', '\r');

        assertThat(everything(text.toString())).isEqualTo(everything(uncut));
    }

    private static List<Object> everything(String text) {
        PingFile file = pings(file("log.csv", text), "--timezone Europe/Berlin");
        PingTable pings = file.pings();
        List<Object> all =
                new ArrayList<>(List.of(file.refusals().count(), file.refusals().named(), file.notes()));
        IntStream.range(0, pings.size())
                .forEach(row -> all.add(List.of(
                        pings.line(row),
                        pings.assetIndex(row),
                        pings.assetId(pings.assetIndex(row)),
                        pings.ping(row))));
        return all;
    }
}
