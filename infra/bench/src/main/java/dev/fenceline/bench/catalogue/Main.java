package dev.fenceline.bench.catalogue;

import static dev.fenceline.bench.load.Figures.round;

import dev.fenceline.bench.load.Figures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * With no argument: 5,000 new fences a day, each deleting itself a day later, for 90 simulated days. With {@code large}:
 * an owner of 248,000 fences alternates with an owner of one. Set the heap with {@code JAVA_TOOL_OPTIONS=-Xmx256m}.
 */
public final class Main {
    private static final int DAYS = 90;
    private static final int DAYS_PER_REPORT = 10;
    private static final int EDITS_PER_DAY = 100;
    private static final int FENCES_PER_EDIT = 50;
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    private static final int LARGE_FENCES = 248_000;
    private static final int FENCES_PER_UPLOAD = 4_000;
    private static final int ALTERNATIONS = 200;

    private record Churn(
            String benchmark,
            int day,
            double heapMegabytes,
            int segments,
            double editP50Millis,
            double editP99Millis) {}

    private record Alternation(
            String benchmark, double heapMegabytes, double firstMillis, double alternatingP50Millis, double ratio) {}

    private Main() {}

    public static void main(String[] args) throws IOException {
        try (var rig = new Rig()) {
            if (args.length == 0) {
                churn(rig);
            } else if (List.of(args).equals(List.of("large"))) {
                alternate(rig);
            } else {
                throw new IllegalArgumentException("Usage: infra/bench/run catalogue [large]");
            }
        }
    }

    private static void churn(Rig rig) {
        String key = rig.keyOf("courier");
        List<Double> editMillis = new ArrayList<>();
        int jobs = 0;
        for (int day = 1; day <= DAYS; day++) {
            for (int edit = 0; edit < EDITS_PER_DAY; edit++) {
                List<String> fences = IntStream.range(jobs, jobs + FENCES_PER_EDIT)
                        .mapToObj(number -> job(rig, number))
                        .toList();
                jobs += FENCES_PER_EDIT;
                editMillis.add(rig.save(key, fences));
                rig.search(key);
                rig.sleep(DAY_MILLIS / EDITS_PER_DAY);
                rig.sweep();
            }
            if (day % DAYS_PER_REPORT == 0) {
                Figures.print(new Churn(
                        "self_deleting_fences",
                        day,
                        round(Rig.heapMegabytes()),
                        rig.segments(),
                        percentile(editMillis, 0.5),
                        percentile(editMillis, 0.99)));
                editMillis.clear();
            }
        }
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
                    IntStream.range(from, from + FENCES_PER_UPLOAD)
                            .mapToObj(number -> rig.circle("site-" + number, "'name':'Site " + number + "'"))
                            .toList());
        }
        double firstMillis = rig.search(large);
        rig.save(small, List.of(rig.circle("yard", "")));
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
