package dev.fenceline.bench.catalogue;

import static dev.fenceline.bench.load.Figures.round;

import dev.fenceline.bench.load.Figures;
import dev.fenceline.service.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * With no argument: 5,000 new fences a day, each deleting itself a day later, for 90 simulated days, while a courier pings.
 * With {@code backdated}: the same, but each is saved as of ten minutes ago. With {@code large}: an owner of 248,000 fences
 * alternates with an owner of one. Set the heap with {@code JAVA_TOOL_OPTIONS=-Xmx256m}.
 */
public final class Main {
    private static final int DAYS = 90;
    private static final int DAYS_PER_REPORT = 10;
    private static final int EDITS_PER_DAY = 100;
    private static final int FENCES_PER_EDIT = 50;
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    private static final long BACKDATED_MILLIS = Duration.ofMinutes(10).toMillis();
    private static final long PING_AGE_MILLIS = 2_000;
    private static final long TRACK_DAYS = Settings.DEFAULTS.trackRetention().toDays();
    private static final String COURIER = "courier-0";

    private static final int LARGE_FENCES = 248_000;
    private static final int FENCES_PER_UPLOAD = 4_000;
    private static final int ALTERNATIONS = 200;

    private record Churn(
            String benchmark,
            int day,
            double heapMegabytes,
            double heapAfterOldPingsMegabytes,
            int segments,
            double editP50Millis,
            double editP99Millis) {}

    private record Alternation(
            String benchmark, double heapMegabytes, double firstMillis, double alternatingP50Millis, double ratio) {}

    private Main() {}

    public static void main(String[] args) throws IOException {
        try (var rig = new Rig()) {
            if (args.length == 0) {
                churn(rig, false);
            } else if (List.of(args).equals(List.of("backdated"))) {
                churn(rig, true);
            } else if (List.of(args).equals(List.of("large"))) {
                alternate(rig);
            } else {
                throw new IllegalArgumentException("Usage: infra/bench/run catalogue [backdated|large]");
            }
        }
    }

    private static void churn(Rig rig, boolean isBackdated) {
        String key = rig.keyOf("courier");
        List<Double> editMillis = new ArrayList<>();
        int jobs = 0;
        for (int day = 1; day <= DAYS; day++) {
            for (int edit = 0; edit < EDITS_PER_DAY; edit++) {
                List<String> fences = IntStream.range(jobs, jobs + FENCES_PER_EDIT)
                        .mapToObj(number -> job(rig, number))
                        .toList();
                jobs += FENCES_PER_EDIT;
                editMillis.add(rig.save(
                        key,
                        isBackdated ? "effective_from=" + Instant.ofEpochMilli(rig.nowMillis() - BACKDATED_MILLIS) : "",
                        fences));
                rig.search(key);
                rig.ping(key, COURIER, rig.nowMillis() - PING_AGE_MILLIS);
                rig.sleep(DAY_MILLIS / EDITS_PER_DAY);
                rig.sweep();
            }
            if (day % DAYS_PER_REPORT == 0) {
                double heapMegabytes = Rig.heapMegabytes();
                judgeThePast(rig, key, day);
                Figures.print(new Churn(
                        isBackdated ? "backdated_fences" : "self_deleting_fences",
                        day,
                        round(heapMegabytes),
                        round(Rig.heapMegabytes()),
                        rig.segments(),
                        percentile(editMillis, 0.5),
                        percentile(editMillis, 0.99)));
                editMillis.clear();
            }
        }
    }

    /** A late ping from near the start of the kept track, a new asset's from before all fences, and a silent trailer's. */
    private static void judgeThePast(Rig rig, String key, int day) {
        rig.ping(key, COURIER, rig.nowMillis() - (Math.min(day, TRACK_DAYS) - 1) * DAY_MILLIS - DAY_MILLIS / 3);
        rig.ping(key, "trailer", rig.nowMillis());
        rig.ping(key, "old-track-" + day, rig.nowMillis() - 2 * DAYS * DAY_MILLIS);
        rig.sleep(Duration.ofMinutes(1).toMillis());
        rig.sweep();
    }

    /** Each has its own times, so no two share their rules. */
    private static String job(Rig rig, int number) {
        long startMillis = rig.nowMillis() + number % FENCES_PER_EDIT;
        return rig.circle(
                "job-" + number,
                String.format(
                        Locale.ROOT,
                        "'name':'Order %d','assets':['courier-%d'],'event_data':{'order':%1$d},'active_until':%3$d,'delete_at':%4$d",
                        number,
                        number % 300,
                        startMillis + DAY_MILLIS / 4,
                        startMillis + DAY_MILLIS));
    }

    private static void alternate(Rig rig) {
        String large = rig.keyOf("large");
        String small = rig.keyOf("small");
        for (int from = 0; from < LARGE_FENCES; from += FENCES_PER_UPLOAD) {
            rig.save(
                    large,
                    "",
                    IntStream.range(from, from + FENCES_PER_UPLOAD)
                            .mapToObj(number -> rig.circle("site-" + number, "'name':'Site " + number + "'"))
                            .toList());
        }
        double firstMillis = rig.search(large);
        rig.save(small, "", List.of(rig.circle("yard", "")));
        List<Double> millis = new ArrayList<>();
        for (int i = 0; i < ALTERNATIONS; i++) {
            rig.search(small);
            millis.add(rig.search(large));
        }
        double medianMillis = percentile(millis, 0.5);
        Figures.print(new Alternation(
                "large_beside_small",
                round(Rig.heapMegabytes()),
                round(firstMillis),
                medianMillis,
                round(firstMillis / medianMillis)));
    }

    private static double percentile(List<Double> values, double share) {
        return round(values.stream().sorted().toList().get((int) (share * values.size())));
    }
}
