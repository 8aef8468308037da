package dev.fenceline.service.visits;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.journeys.CalendarPeriod;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import dev.fenceline.formats.value.ValueProblem;
import dev.fenceline.service.tracks.LedgerProblem;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums visits by asset, fence and local day or month, for the API, the command line and {@code replay} alike. */
public final class VisitTotals {
    /**
     * @param visits those that arrived in the period
     * @param seconds up to each visit's last ping, so that a dead tracker runs up no bill
     * @param inferredSeconds the rest of the closed visits
     */
    public record Total(
            String period,
            String assetId,
            String fenceId,
            String fenceName,
            long visits,
            BigDecimal seconds,
            BigDecimal inferredSeconds) {}

    /** What one total is of. Totals come in this order. */
    public record Group(LocalDate start, String assetId, String fenceId) implements Comparable<Group> {
        private static final Comparator<Group> ORDER =
                Comparator.comparing(Group::start).thenComparing(Group::assetId).thenComparing(Group::fenceId);

        /** @throws DateTimeException unless the period is a {@link Total}'s */
        public static Group of(String period, String assetId, String fenceId) {
            return new Group(LocalDate.parse(period.matches("\\d+-\\d+") ? period + "-01" : period), assetId, fenceId);
        }

        @Override
        public int compareTo(Group other) {
            return ORDER.compare(this, other);
        }
    }

    /**
     * The totals that are wanted. Only they are held, since a few long visits can make millions.
     *
     * @param after null for the start
     */
    public record Part(@Nullable Group after, int maxTotals) {
        public static final Part ALL = new Part(null, Integer.MAX_VALUE);
    }

    /**
     * How visits are summed. Time is cut at {@code sinceMillis} and {@code untilMillis}, so the totals of adjoining
     * times add up.
     *
     * @param freeMillis how long after its arrival a visit's time begins to count
     */
    public record Terms(CalendarPeriod by, ZoneId zone, long sinceMillis, long untilMillis, long freeMillis) {}

    private static final long MAX_FREE_SECONDS = Duration.ofDays(3_650).toSeconds();

    private static final class Sum {
        String fenceName = "";
        long visits;
        long millis;
        long inferredMillis;
    }

    private final Terms terms;
    private final Part part;
    private final NavigableMap<Group, Sum> sums = new TreeMap<>();

    public VisitTotals(Terms terms, Part part) {
        this.terms = terms;
        this.part = part;
    }

    /** 0 if no time is given. */
    public static long freeMillis(String field, @Nullable Double seconds) {
        if (seconds != null && !(seconds >= 0 && seconds <= MAX_FREE_SECONDS)) {
            throw new Problem(ValueProblem.OUT_OF_RANGE, field, field + " must be from 0 to " + MAX_FREE_SECONDS + ".");
        }
        return seconds == null ? 0 : Math.round(1000 * seconds);
    }

    /** UTC if no zone is given. */
    public static ZoneId zone(String field, @Nullable String name) {
        try {
            // A query turns an unescaped plus into a space.
            return name == null ? ZoneOffset.UTC : ZoneId.of(name.replace(' ', '+'));
        } catch (DateTimeException e) {
            throw new Problem(
                    LedgerProblem.INVALID_TIMEZONE, field, field + " must be a time zone, such as America/Chicago.");
        }
    }

    public void add(VisitView visit) {
        long arrivalMillis = millis(visit.arrival());
        long vouchedMillis = Math.max(
                arrivalMillis,
                millis(visit.lastPingAt() != null ? visit.lastPingAt() : requireNonNull(visit.departure())));

        if (arrivalMillis >= terms.sinceMillis && arrivalMillis < terms.untilMillis) {
            addTo(visit, terms.by.holding(arrivalMillis, terms.zone), sum -> sum.visits++);
        }
        long countedFromMillis = arrivalMillis + terms.freeMillis;
        split(visit, countedFromMillis, vouchedMillis, (sum, millis) -> sum.millis += millis);
        if (visit.departure() != null) {
            split(
                    visit,
                    Math.max(countedFromMillis, vouchedMillis),
                    millis(visit.departure()),
                    (sum, millis) -> sum.inferredMillis += millis);
        }
    }

    /** How many totals it has so far. */
    public int count() {
        return sums.size();
    }

    /** Those of the part, by period, asset and fence. */
    public Stream<Total> totals() {
        return sums.entrySet().stream().map(each -> total(each.getKey(), each.getValue()));
    }

    private Total total(Group group, Sum sum) {
        return new Total(
                terms.by.label(group.start),
                group.assetId,
                group.fenceId,
                sum.fenceName,
                sum.visits,
                Times.seconds(sum.millis),
                Times.seconds(sum.inferredMillis));
    }

    private void split(VisitView visit, long fromMillis, long toMillis, ObjLongConsumer<Sum> add) {
        long endMillis = Math.min(toMillis, terms.untilMillis);
        long atMillis = Math.max(fromMillis, terms.sinceMillis);
        if (part.after != null) {
            atMillis = Math.max(atMillis, startMillis(part.after.start));
        }
        for (LocalDate start = terms.by.holding(atMillis, terms.zone);
                atMillis < endMillis && !isPastThePart(start);
                start = terms.by.after(start)) {
            long millis = Math.min(endMillis, startMillis(terms.by.after(start))) - atMillis;
            if (millis > 0) {
                addTo(visit, start, sum -> add.accept(sum, millis));
                atMillis += millis;
            }
        }
    }

    /** A total that was dropped lies past all that are kept, so it never returns with only some of its sum. */
    private void addTo(VisitView visit, LocalDate start, Consumer<Sum> add) {
        var group = new Group(start, visit.assetId(), visit.fenceId());
        if (part.after != null && group.compareTo(part.after) <= 0) {
            return;
        }
        Sum sum = sums.computeIfAbsent(group, unused -> new Sum());
        sum.fenceName = visit.fenceName();
        add.accept(sum);
        if (sums.size() > part.maxTotals) {
            sums.pollLastEntry();
        }
    }

    private boolean isPastThePart(LocalDate start) {
        return sums.size() == part.maxTotals && start.isAfter(sums.lastKey().start);
    }

    private long startMillis(LocalDate day) {
        return 1000 * day.atStartOfDay(terms.zone).toEpochSecond();
    }

    private static long millis(String iso) {
        return Instant.parse(iso).toEpochMilli();
    }
}
