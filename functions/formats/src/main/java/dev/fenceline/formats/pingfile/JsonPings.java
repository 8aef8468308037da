package dev.fenceline.formats.pingfile;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.gis.JsonItems;
import dev.fenceline.formats.value.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Pings from JSON Lines, from a JSON document that lists them, and from the OwnTracks Recorder's files. */
final class JsonPings {
    private static final Set<String> LISTS = Set.of("updates", "features", "locations");

    /** One document, as against a ping a line: a list, an object that spans lines, or one that holds a list. */
    private static final String DOCUMENT =
            "\\[|\\x1e|\\{[ \\t]*[\\r\\n]|\\{[^\\n]*(\"(updates|features|locations)\"\\s*:\\s*\\["
                    + "|\"FeatureCollection\")";

    private final PingCollector collector;
    private final ObjectPings objects;

    JsonPings(PingCollector collector, ObjectPings objects) {
        this.collector = collector;
        this.objects = objects;
    }

    void read(InputFile file) throws IOException {
        if (file.startsWith("\\{\\s*\"(timelineObjects|semanticSegments|timelineEdits|rawSignals)\"")) {
            throw FileProblem.FILE_UNSUPPORTED.refusal(
                    "This is Google's Timeline of places and trips, which Fenceline does"
                            + " not read. Give Takeout's Records.json, or convert it to a CSV of time, latitude and longitude.");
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
        BufferedReader text = file.text();
        long line = 0;
        for (String whole = text.readLine(); whole != null; whole = text.readLine()) {
            line++;
            String json = Cells.trim(jsonOf.apply(whole));
            try {
                if (!json.isEmpty()) {
                    objects.add(new JsonItems.Item("", line, Json.MAPPER.readTree(json), Json.MAPPER.missingNode()));
                }
            } catch (JsonProcessingException e) {
                collector.refuse(line, FileProblem.ROW_MALFORMED.refusal("The line is not valid JSON."));
            }
        }
    }
}
