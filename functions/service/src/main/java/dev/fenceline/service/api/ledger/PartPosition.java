package dev.fenceline.service.api.ledger;

import dev.fenceline.engine.journeys.TrackPart;
import dev.fenceline.service.api.http.Pages;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The end of a stop or a trip, as a cursor. The kind counts, because a trip that takes no time ends with its stop. */
record PartPosition(long endMillis, boolean isStop) {
    private static final Pattern TEXT = Pattern.compile("(\\d{1,15}) (stop|trip)");

    static PartPosition of(TrackPart part) {
        return new PartPosition(part.endMillis(), part instanceof TrackPart.Stop);
    }

    /** Null stands for the start. */
    static PartPosition parse(@Nullable String text) {
        if (text == null) {
            return new PartPosition(Long.MIN_VALUE, false);
        }
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw Pages.badCursor();
        }
        return new PartPosition(Long.parseLong(parts.group(1)), parts.group(2).equals("stop"));
    }

    String text() {
        return endMillis + (isStop ? " stop" : " trip");
    }

    boolean precedes(TrackPart part) {
        return part.endMillis() > endMillis || (isStop && part.startMillis() == endMillis);
    }
}
