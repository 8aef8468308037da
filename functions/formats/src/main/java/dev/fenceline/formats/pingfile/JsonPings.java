package dev.fenceline.formats.pingfile;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.file.ShortLines;
import dev.fenceline.formats.gis.JsonItems;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Pings from JSON Lines, from a JSON document that lists them, and from the OwnTracks Recorder's files. */
final class JsonPings {
    private static final Set<String> LISTS = Set.of("updates", "features", "locations", "entity");

    /**
     * One document, as against a ping a line: a list, an object that spans lines, or one that holds a list.
     * Comments or a Markdown fence above it are then named as the fault.
     */
    private static final String DOCUMENT =
            "((//|#|```)[^\\n]*\\s+){0,20}+(\\[|\\x1e|\\{[ \\t]*[\\r\\n]|\\{[^\\n]*(\"(updates|features|locations|entity)\"\\s*:\\s*\\["
                    + "|\"FeatureCollection\"))";

    private final PingCollector collector;
    private final ObjectPings objects;

    JsonPings(PingCollector collector, ObjectPings objects) {
        this.collector = collector;
        this.objects = objects;
    }

    void read(InputFile file) throws IOException {
        if (file.startsWith("\\{\\s*\"(timelineObjects|timelineEdits)\"")) {
            throw FileProblem.FILE_UNSUPPORTED.refusal(
                    "This is Takeout's history of places and trips, which Fenceline does not read. Give Takeout's"
                            + " Records.json, or export the Timeline on the phone.");
        }
        if (file.startsWith(DOCUMENT)) {
            new JsonItems(file, LISTS, Set.of()).forEach(objects::add, beside -> {});
        } else {
            readLines(file, line -> line);
        }
    }

    /** Each line has a time and a topic before its message, between tabs. */
    void readRecorder(InputFile file) throws IOException {
        readLines(file, line -> line.substring(line.indexOf('\t', line.indexOf('\t') + 1) + 1));
    }

    /** Line by line, so that a broken one costs only itself. */
    private void readLines(InputFile file, UnaryOperator<String> jsonOf) throws IOException {
        BufferedReader text = InputFile.textOf(new ShortLines(file.bytes(), FileLimits.RECORD_MEGABYTES));
        long line = 0;
        for (String whole = text.readLine(); whole != null; whole = text.readLine()) {
            line++;
            String json = Cells.trim(jsonOf.apply(whole));
            try {
                if (!json.isEmpty()) {
                    objects.add(JsonItems.ofLine(line, json));
                }
            } catch (JsonProcessingException e) {
                collector.refuse(line, FileProblem.ROW_MALFORMED.refusal("The line is not valid JSON."));
            }
        }
    }
}
