package dev.fenceline.service.assets;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.history.Erasure;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a removed asset that have yet to be deleted: those of the erased track, and perhaps of the history.
 *
 * @param unfinished for each part, the position after which it goes on, or {@link #START}
 */
public record Erasing(@Nullable Erasure history, Map<Part, String> unfinished) {
    public static final String START = "";

    /** Stored by position, so new ones go at the end. */
    public enum Part {
        TRACK,
        EVENTS,
        VISITS,
        ALERTS,
        /** Those that outlive their events. */
        DELIVERIES
    }

    public static Erasing begun(@Nullable Erasure history) {
        Map<Part, String> parts = new EnumMap<>(Part.class);
        (history == null ? List.of(Part.TRACK) : List.of(Part.values())).forEach(part -> parts.put(part, START));
        return new Erasing(history, parts);
    }

    void write(Packer out) {
        out.optional(history, (to, erasure) -> erasure.write(to));
        out.list(unfinished.entrySet(), (to, part) -> {
            to.choice(part.getKey());
            to.text(part.getValue());
        });
    }

    static Erasing read(Unpacker in) {
        Erasure history = in.optional(Erasure::read);
        Map<Part, String> unfinished = new EnumMap<>(Part.class);
        for (long left = in.count(); left > 0; left--) {
            unfinished.put(in.choice(List.of(Part.values())), in.text());
        }
        return new Erasing(history, unfinished);
    }
}
