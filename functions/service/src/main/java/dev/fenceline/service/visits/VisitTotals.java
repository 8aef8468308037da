package dev.fenceline.service.visits;

import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.tracks.LedgerProblem;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Sums visits by asset, fence and local day or month, for the API, the command line and {@code replay} alike. */
public final class VisitTotals {
    public enum By {
        DAY,
        MONTH
    }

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

    private record Group(LocalDate start, String assetId, String fenceId) {}

    private static final class Sum {
        String fenceName = "";
        long visits;
        long millis;
        long inferredMillis;
    }

    private final By by;
    private final ZoneId zone;
    private final long sinceMillis;
    private final long untilMillis;
    private final Map<Group, Sum> sums = new TreeMap<>(
            Comparator.comparing(Group::start).thenComparing(Group::assetId).thenComparing(Group::fenceId));

    /** Time is cut at {@code sinceMillis} and {@code untilMillis}, so the totals of adjoining times add up. */
    public VisitTotals(By by, ZoneId zone, long sinceMillis, long untilMillis) {
        this.by = by;
        this.zone = zone;
        this.sinceMillis = sinceMillis;
        this.untilMillis = untilMillis;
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
        if (arrivalMillis >= sinceMillis && arrivalMillis < untilMillis) {
            sumOf(visit, startOfPeriod(arrivalMillis)).visits++;
        }
        split(visit, arrivalMillis, vouchedMillis, (sum, millis) -> sum.millis += millis);
        if (visit.departure() != null) {
            split(visit, vouchedMillis, millis(visit.departure()), (sum, millis) -> sum.inferredMillis += millis);
        }
    }

    /** By period, asset and fence. */
    public List<Total> all() {
        List<Total> totals = new ArrayList<>();
        sums.forEach((group, sum) -> totals.add(new Total(
                by == By.DAY
                        ? group.start.toString()
                        : YearMonth.from(group.start).toString(),
                group.assetId,
                group.fenceId,
                sum.fenceName,
                sum.visits,
                Times.seconds(sum.millis),
                Times.seconds(sum.inferredMillis))));
        return totals;
    }

    private void split(VisitView visit, long fromMillis, long toMillis, ObjLongConsumer<Sum> add) {
        long endMillis = Math.min(toMillis, untilMillis);
        long atMillis = Math.max(fromMillis, sinceMillis);
        for (LocalDate start = startOfPeriod(atMillis); atMillis < endMillis; start = next(start)) {
            long partEndMillis = Math.min(
                    endMillis, next(start).atStartOfDay(zone).toInstant().toEpochMilli());
            if (partEndMillis > atMillis) {
                add.accept(sumOf(visit, start), partEndMillis - atMillis);
                atMillis = partEndMillis;
            }
        }
    }

    private Sum sumOf(VisitView visit, LocalDate start) {
        Sum sum = sums.computeIfAbsent(new Group(start, visit.assetId(), visit.fenceId()), unused -> new Sum());
        sum.fenceName = visit.fenceName();
        return sum;
    }

    private LocalDate startOfPeriod(long timeMillis) {
        LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(timeMillis), zone);
        return by == By.DAY ? day : day.withDayOfMonth(1);
    }

    private LocalDate next(LocalDate start) {
        return by == By.DAY ? start.plusDays(1) : start.plusMonths(1);
    }

    private static long millis(String iso) {
        return Instant.parse(iso).toEpochMilli();
    }
}
