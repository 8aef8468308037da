package dev.fenceline.service.pipeline.ingest;

import dev.fenceline.engine.Ping;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.ping.PingProblem;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.ValueProblem;
import dev.fenceline.formats.value.Warning;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request's reports, checked and grouped by asset, and what has become of each. */
final class PingBatch {
    private record Listed(int index, Ping ping, List<Warning> warnings) {}

    private static final Comparator<Listed> BY_TIME = Comparator.comparingLong(listed -> listed.ping.timeMillis());

    /** The valid pings of one asset, to be either accepted or refused. */
    final class OfAsset {
        private final String id;
        private final List<Listed> listed = new ArrayList<>(1);
        private int untimedCount;

        private OfAsset(String id) {
            this.id = id;
        }

        String id() {
            return id;
        }

        int untimedCount() {
            return untimedCount;
        }

        void stampUntimedFrom(long firstMillis) {
            long stampMillis = firstMillis;
            for (int i = 0; i < listed.size(); i++) {
                Listed each = listed.get(i);
                if (each.ping.details().untimed()) {
                    listed.set(i, new Listed(each.index, each.ping.withTimeMillis(stampMillis++), each.warnings));
                }
            }
        }

        void refuse(Problem problem) {
            listed.forEach(each -> rejected.add(new Intake.Rejection(each.index, problem)));
        }

        /** Refuses those that come too thickly. The sort is stable, so equal times stay as listed. */
        List<Ping> acceptInOrderOfTime() {
            listed.sort(BY_TIME);
            var density = new PingChecks.Density();
            List<Ping> pings = new ArrayList<>(listed.size());
            for (Listed each : listed) {
                if (density.admits(each.ping.timeMillis())) {
                    pings.add(each.ping);
                    each.warnings.forEach(warning -> remarks.add(new Intake.Remark(each.index, warning)));
                } else {
                    rejected.add(new Intake.Rejection(
                            each.index, new Problem(PingProblem.PINGS_TOO_DENSE, "ts", PingChecks.TOO_DENSE)));
                }
            }
            return pings;
        }

        private void add(Listed one) {
            listed.add(one);
            untimedCount += one.ping.details().untimed() ? 1 : 0;
        }
    }

    private final Map<String, OfAsset> assets = new LinkedHashMap<>();
    private final List<Intake.Rejection> rejected = new ArrayList<>();
    private final List<Intake.Remark> remarks = new ArrayList<>();
    private final Set<String> heardWithNoFix = new LinkedHashSet<>();
    private int size;
    private final long arrivalMillis;

    /** @param boundAsset the only asset that the caller's key may report */
    PingBatch(List<Report> reports, @Nullable String boundAsset, long arrivalMillis, boolean mendsWeekRollover) {
        this.arrivalMillis = arrivalMillis;
        for (int index = 0; index < reports.size(); index++) {
            size += reports.get(index) instanceof Report.NoPosition ? 0 : 1;
            if (reports.get(index) instanceof Report.Unusable unusable) {
                rejected.add(new Intake.Rejection(index, unusable.problem()));
            } else if (reports.get(index) instanceof Report.Position position) {
                try {
                    String asset = position.assetId(boundAsset);
                    Ping ping = position.ping(arrivalMillis, mendsWeekRollover);
                    assets.computeIfAbsent(asset, OfAsset::new)
                            .add(new Listed(index, ping, position.extras().warnings()));
                } catch (Problem problem) {
                    rejected.add(new Intake.Rejection(index, problem));
                }
            }
        }
        Stream.concat(
                        reports.stream().filter(Report.NoPosition.class::isInstance),
                        rejected.stream()
                                .filter(each -> meansNoFix(each.problem()))
                                .map(each -> reports.get(each.index())))
                .forEach(report -> noteHeard(report, boundAsset));
    }

    /** Those that reported with no fix, and with nothing better. */
    List<String> heardWithNoFix() {
        return heardWithNoFix.stream()
                .filter(asset -> !assets.containsKey(asset))
                .toList();
    }

    private void noteHeard(Report report, @Nullable String boundAsset) {
        try {
            heardWithNoFix.add(report.assetId(boundAsset));
        } catch (Problem unnamed) {
            // It tells of no asset that the key may report.
        }
    }

    private static boolean meansNoFix(Problem problem) {
        boolean lacksPosition = problem.code() == ValueProblem.MISSING_FIELD
                && ("lat".equals(problem.field()) || "lng".equals(problem.field()));
        return lacksPosition
                || problem.code() == PingProblem.INVALID_FIX
                || problem.code() == PingProblem.ZERO_POSITION;
    }

    long arrivalMillis() {
        return arrivalMillis;
    }

    Collection<OfAsset> assets() {
        return assets.values();
    }

    Intake.Result result() {
        rejected.sort(Comparator.comparingInt(Intake.Rejection::index));
        remarks.sort(Comparator.comparingInt(Intake.Remark::index));
        return new Intake.Result(size - rejected.size(), rejected, remarks);
    }
}
