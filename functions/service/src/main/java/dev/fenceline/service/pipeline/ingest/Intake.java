package dev.fenceline.service.pipeline.ingest;

import dev.fenceline.engine.Ping;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.Backend;
import dev.fenceline.service.codec.AssetRecord;
import dev.fenceline.service.keys.Caller;
import dev.fenceline.service.pipeline.stream.RecordAppender;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Metric;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Takes one request's pings: each is either made durable or refused with a reason. Thread-safe. */
public final class Intake {
    public static final String RATE_LIMITED = "The asset is over the rate limit of "
            + Limits.REQUESTS_PER_ASSET_SECOND + " requests per second, with a burst of "
            + Limits.REQUEST_BURST_PER_ASSET + ". Send the ping again later.";

    public record Rejection(int index, Problem problem) {
        public boolean isRateLimit() {
            return problem.kind() == Problem.Kind.RATE_LIMITED;
        }
    }

    /** @param rejected in request order */
    public record Result(int accepted, List<Rejection> rejected) {}

    private record Listed(int index, Ping ping, boolean hasTime) {
        Listed at(long timeMillis) {
            return new Listed(index, new Ping(ping.lon(), ping.lat(), timeMillis, ping.accuracyMeters()), true);
        }
    }

    private static final Comparator<Listed> BY_TIME = Comparator.comparingLong(listed -> listed.ping.timeMillis());

    private final Backend backend;
    private final RecordAppender appender;
    private final AssetThrottle throttle = new AssetThrottle();

    public Intake(Backend backend) {
        this.backend = backend;
        this.appender = new RecordAppender(backend.stream(), backend.clock());
    }

    /** Throws {@code StoreUnavailableException} unless every accepted ping is durable. */
    public Result take(Caller caller, List<Report> reports) {
        long nowMillis = backend.clock().nowMillis();
        List<Rejection> rejected = new ArrayList<>();
        List<AssetRecord> records = new ArrayList<>();
        validByAsset(caller, reports, nowMillis, rejected).forEach((asset, listed) -> {
            var key = new AssetKey(caller.owner(), asset);
            if (throttle.admits(key, nowMillis)) {
                stampUntimed(key, listed, nowMillis);
                records.add(AssetRecord.pings(key, nowMillis, inOrderOfTime(listed, rejected)));
            } else {
                var problem = new Problem(Problem.Kind.RATE_LIMITED, null, RATE_LIMITED);
                listed.forEach(each -> rejected.add(new Rejection(each.index, problem)));
            }
        });
        if (!records.isEmpty()) {
            appender.append(records);
        }
        if (!rejected.isEmpty()) {
            rejected.sort(Comparator.comparingInt(Rejection::index));
            backend.telemetry().record(Metric.PINGS_REFUSED, rejected.size());
        }
        return new Result(reports.size() - rejected.size(), rejected);
    }

    private static Map<String, List<Listed>> validByAsset(
            Caller caller, List<Report> reports, long nowMillis, List<Rejection> rejected) {
        Map<String, List<Listed>> byAsset = new LinkedHashMap<>();
        for (int index = 0; index < reports.size(); index++) {
            if (reports.get(index) instanceof Report.Unusable unusable) {
                rejected.add(new Rejection(index, unusable.problem()));
            } else if (reports.get(index) instanceof Report.Position position) {
                try {
                    String asset = position.assetId(caller.assetId());
                    var listed = new Listed(index, position.ping(nowMillis), position.hasTime());
                    byAsset.computeIfAbsent(asset, unused -> new ArrayList<>(1)).add(listed);
                } catch (Problem problem) {
                    rejected.add(new Rejection(index, problem));
                }
            }
        }
        return byAsset;
    }

    private void stampUntimed(AssetKey key, List<Listed> listed, long nowMillis) {
        int untimed = 0;
        for (Listed each : listed) {
            untimed += each.hasTime ? 0 : 1;
        }
        if (untimed == 0) {
            return;
        }
        long stampMillis = throttle.firstStampMillis(key, untimed, nowMillis);
        for (int i = 0; i < listed.size(); i++) {
            if (!listed.get(i).hasTime) {
                listed.set(i, listed.get(i).at(stampMillis++));
            }
        }
    }

    /** The sort is stable, so equal times stay as listed. */
    private static List<Ping> inOrderOfTime(List<Listed> listed, List<Rejection> rejected) {
        listed.sort(BY_TIME);
        var density = new PingChecks.Density();
        List<Ping> pings = new ArrayList<>(listed.size());
        for (Listed each : listed) {
            if (density.admits(each.ping.timeMillis())) {
                pings.add(each.ping);
            } else {
                rejected.add(new Rejection(each.index, Problem.invalid("ts", PingChecks.TOO_DENSE)));
            }
        }
        return pings;
    }
}
