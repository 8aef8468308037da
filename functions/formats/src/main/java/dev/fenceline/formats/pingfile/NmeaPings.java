package dev.fenceline.formats.pingfile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.file.ShortLines;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.ping.PingExtras;
import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Problem;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Pings from a receiver's NMEA 0183 log. Several sentences tell of each fix, and make one ping. Only RMC and ZDA have a
 * date, so the other fixes count their days from the nearest of those.
 */
final class NmeaPings {
    /** Half a day, as hhmmss. A clock that goes back by more has passed midnight. */
    private static final int HALF_DAY = 120_000;

    /** A receiver whose clock is stuck has no end of them. */
    private static final int MAX_SENTENCES_PER_FIX = 100;

    private final PingCollector collector;
    private final String asset;

    /** The sentences of the latest time of day. */
    private final List<NmeaSentence> current = new ArrayList<>();

    /** The fixes from before the file's first date. */
    private final Deque<NmeaSentence> undated = new ArrayDeque<>();

    private @Nullable Day last;

    private record Day(LocalDate date, double timeOfDay) {
        /** The day of a time that lies near this one. */
        Day near(double other) {
            return new Day(
                    date.plusDays(other < timeOfDay - HALF_DAY ? 1 : other > timeOfDay + HALF_DAY ? -1 : 0), other);
        }
    }

    NmeaPings(PingCollector collector, String fileStem) {
        this.collector = collector;
        asset = collector.assetOfFile(fileStem);
    }

    void read(InputFile file) throws IOException {
        // Receivers mix binary messages in, and every byte is a character of Latin-1.
        var text = new BufferedReader(
                new InputStreamReader(new ShortLines(file.bytes(), FileLimits.MARKUP_MEGABYTES), ISO_8859_1));
        long line = 0;
        for (String sentences = text.readLine(); sentences != null; sentences = text.readLine()) {
            line++;
            for (String sentence : sentences.split("\\$", -1)) {
                try {
                    NmeaSentence.parse(line, sentence.strip()).ifPresent(this::add);
                } catch (Problem problem) {
                    collector.refuse(line, problem);
                }
            }
        }
        endFix();
        if (!undated.isEmpty()) {
            throw FileProblem.NO_USABLE_PING.refusal(
                    "The log has times of day but no date, which only RMC and ZDA sentences give. Have the receiver log RMC.");
        }
    }

    private void add(NmeaSentence sentence) {
        if (current.size() == MAX_SENTENCES_PER_FIX
                || (!current.isEmpty() && !current.get(0).isOfSameFix(sentence))) {
            endFix();
        }
        current.add(sentence);
    }

    private void endFix() {
        List<NmeaSentence> sentences = List.copyOf(current);
        current.clear();
        Optional<NmeaSentence> invalid =
                sentences.stream().filter(each -> !each.valid()).findFirst();
        if (invalid.isPresent()) {
            collector.refuse(invalid.get().line(), PingChecks.markedInvalid());
            return;
        }
        sentences.stream().filter(each -> each.date().isPresent()).findFirst().ifPresent(this::takeDate);
        // RMC alone has the speed.
        sentences.stream()
                .filter(NmeaSentence::isFix)
                .max(Comparator.comparing(each -> each.date().isPresent()))
                .ifPresent(fix -> {
                    if (last == null) {
                        undated.add(fix);
                    } else {
                        last = last.near(fix.timeOfDay());
                        addPing(fix, last.date);
                    }
                });
    }

    private void takeDate(NmeaSentence dated) {
        last = new Day(dated.date().orElseThrow(), dated.timeOfDay());
        for (Day day = last; !undated.isEmpty(); ) {
            NmeaSentence earlier = undated.removeLast();
            day = day.near(earlier.timeOfDay());
            addPing(earlier, day.date);
        }
    }

    private void addPing(NmeaSentence fix, LocalDate date) {
        PingExtras extras = fix.knots().isEmpty()
                ? PingExtras.NONE
                : PingExtras.NONE.withSpeed(Decimals.parse(fix.knots()), SpeedUnit.KNOTS);
        String clock = fix.clock();
        String time = date + "T" + clock.substring(0, 2) + ":" + clock.substring(2, 4) + ":"
                + clock.substring(4, clock.endsWith(".") ? 6 : clock.length()) + "Z";
        try {
            collector.add(
                    fix.line(),
                    new PingText(
                            asset, fix.lat(), fix.lon(), time, collector.notes().details(extras, false, fix.line())));
        } catch (Problem problem) {
            collector.refuse(fix.line(), problem);
        }
    }
}
