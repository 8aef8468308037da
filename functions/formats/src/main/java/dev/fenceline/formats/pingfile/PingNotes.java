package dev.fenceline.formats.pingfile;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Ping;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.ping.PingExtras;
import dev.fenceline.formats.value.Code;
import dev.fenceline.formats.value.Warning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a reading of pings has to tell the user, beside its refusals. */
final class PingNotes {
    private record Sighting(long firstLine, long count) {
        Sighting plus(Sighting later) {
            return new Sighting(firstLine, count + later.count);
        }
    }

    private final Set<Warning> general = new LinkedHashSet<>();
    private final Map<Code, Warning> firstIgnored = new LinkedHashMap<>();
    private final Map<Code, Sighting> ignored = new HashMap<>();
    private long strayCount;

    void add(Warning note) {
        general.add(note);
    }

    /** Counts the unusable parts of a ping that is taken without them. */
    Ping.Details details(PingExtras extras, boolean untimed, long line) {
        for (Warning warning : extras.warnings()) {
            firstIgnored.putIfAbsent(warning.code(), warning);
            ignored.merge(warning.code(), new Sighting(line, 1), Sighting::plus);
        }
        return extras.details(untimed);
    }

    void countStray() {
        strayCount++;
    }

    long strayCount() {
        return strayCount;
    }

    void addAll(PingNotes later) {
        general.addAll(later.general);
        later.firstIgnored.forEach(firstIgnored::putIfAbsent);
        later.ignored.forEach((code, sighting) -> ignored.merge(code, sighting, Sighting::plus));
        strayCount += later.strayCount;
    }

    List<Warning> all() {
        List<Warning> all = new ArrayList<>(general);
        firstIgnored.forEach((code, first) -> {
            Sighting sighting = requireNonNull(ignored.get(code));
            String others = sighting.count == 1 ? "" : " and " + (sighting.count - 1) + " more";
            all.add(new Warning(code, "On line " + sighting.firstLine + others + ": " + first.message()));
        });
        if (strayCount > 0) {
            all.add(FileNote.STRAYS_LEFT_OUT.saying(
                    "Rows that are marked as strays were left out: " + strayCount + "."));
        }
        return all;
    }
}
