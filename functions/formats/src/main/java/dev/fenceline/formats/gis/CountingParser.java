package dev.fenceline.formats.gis;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import java.io.IOException;
import java.util.Locale;

/** Counts the values and the text that its reader still holds, and stops before their tree fills the memory. */
final class CountingParser extends JsonParserDelegate {
    private static final int MAX_TOKENS = 10 * Shape.MAX_VERTICES;

    record Mark(int tokens, long characters) {
        static final Mark START = new Mark(0, 0);
    }

    private int tokens;
    private long characters;

    CountingParser(JsonParser parser) {
        super(parser);
    }

    Mark mark() {
        return new Mark(tokens, characters);
    }

    void letGoSince(Mark mark) {
        tokens = mark.tokens;
        characters = mark.characters;
    }

    @Override
    public JsonToken nextToken() throws IOException {
        JsonToken token = super.nextToken();
        characters += token == null ? 0 : getTextLength();
        if (++tokens > MAX_TOKENS || characters > FileLimits.bytes(FileLimits.RECORD_MEGABYTES)) {
            throw FileProblem.FILE_TOO_LARGE.refusal(String.format(
                    Locale.ROOT,
                    "One item of the JSON, at line %d, is too large: it has more than the limit of %,d vertices"
                            + " per fence or %d MB of text, or its list is in no known place.",
                    currentLocation().getLineNr(),
                    Shape.MAX_VERTICES,
                    FileLimits.RECORD_MEGABYTES));
        }
        return token;
    }
}
