package dev.fenceline.service.pipeline.ingest;

import dev.fenceline.engine.Ping;
import dev.fenceline.formats.ping.PingProblem;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Warning;
import dev.fenceline.service.keys.Caller;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.pipeline.stream.RecordAppender;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Takes one request's pings: each is either made durable or refused with a reason. Thread-safe. */
public final class Intake {
    private static final String RATE_LIMITED = "The asset is over the rate limit of "
            + Limits.REQUESTS_PER_ASSET_SECOND + " requests per second, with a burst of "
            + Limits.REQUEST_BURST_PER_ASSET + ". Send the ping again later.";

    /** With the largest {@code event_data}, this many stay under the 1 MiB of a Kinesis record. */
    private static final int PINGS_PER_RECORD = 2_500;

    public record Rejection(int index, Problem problem) {
        public boolean isRateLimit() {
            return problem.kind() == Problem.Kind.RATE_LIMITED;
        }
    }

    /** A warning about a ping that was accepted. */
    public record Remark(int index, Warning warning) {}

    /** Both lists are in request order. */
    public record Result(int accepted, List<Rejection> rejected, List<Remark> remarks) {
        public Optional<Problem> rateLimit() {
            return rejected.stream()
                    .filter(Rejection::isRateLimit)
                    .map(Rejection::problem)
                    .findFirst();
        }
    }

    private final RecordAppender appender;
    private final ServiceClock clock;
    private final Telemetry telemetry;
    private final DroppedPings dropped;
    private final AssetThrottle throttle = new AssetThrottle();

    /** Apart, so that reports with no fix use up none of an asset's allowance for pings. */
    private final AssetThrottle noFixThrottle = new AssetThrottle();

    private final ArrivalStamps stamps = new ArrivalStamps();

    public Intake(RecordAppender appender, ServiceClock clock, Telemetry telemetry) {
        this.appender = appender;
        this.clock = clock;
        this.telemetry = telemetry;
        this.dropped = new DroppedPings(appender, telemetry);
    }

    /** Every accepted ping is durable before the request is answered, or else the answer is a failure. */
    public Result take(Caller caller, List<Report> reports) {
        return store(caller, new PingBatch(reports, caller.assetId(), clock.nowMillis(), false));
    }

    /** As {@link #take}, for a device, whose clock may have rolled over and which cannot be told what was wrong. */
    public Result takeFromDevice(Caller caller, List<Report> reports) {
        long nowMillis = clock.nowMillis();
        Result result = store(caller, new PingBatch(reports, caller.assetId(), nowMillis, true));
        dropped.note(
                caller,
                reports,
                result.rejected.stream().filter(each -> !each.isRateLimit()).toList(),
                nowMillis);
        if (!result.remarks.isEmpty()) {
            telemetry.warn(
                    "Dropped part of a ping from a device of owner '" + caller.owner() + "': "
                            + result.remarks.get(0).warning.message(),
                    null);
        }
        return result;
    }

    private Result store(Caller caller, PingBatch batch) {
        long nowMillis = batch.arrivalMillis();
        List<AssetRecord> records = new ArrayList<>(batch.assets().size());
        List<AssetRecord> overflow = new ArrayList<>();
        for (PingBatch.OfAsset asset : batch.assets()) {
            var key = new AssetKey(caller.owner(), asset.id());
            if (!throttle.admits(key, nowMillis)) {
                asset.refuse(new Problem(PingProblem.ASSET_RATE_LIMITED, null, RATE_LIMITED));
                continue;
            }
            if (asset.untimedCount() > 0) {
                asset.stampUntimedFrom(stamps.firstMillis(key, asset.untimedCount(), nowMillis));
            }
            List<Ping> pings = asset.acceptInOrderOfTime();
            for (int from = 0; from < pings.size(); from += PINGS_PER_RECORD) {
                List<Ping> part = pings.subList(from, Math.min(from + PINGS_PER_RECORD, pings.size()));
                (from == 0 ? records : overflow).add(AssetRecord.pings(key, nowMillis, part));
            }
        }
        batch.heardWithNoFix().stream()
                .map(asset -> new AssetKey(caller.owner(), asset))
                .filter(key -> noFixThrottle.admits(key, nowMillis))
                .forEach(key -> records.add(new AssetRecord(key, nowMillis, new AssetRecord.NoFix())));
        if (overflow.isEmpty()) {
            appender.appendBeforeAnswer(records);
        } else {
            // Only successive calls keep an asset's records in order.
            appender.append(records);
            overflow.forEach(record -> appender.append(List.of(record)));
        }
        Result result = batch.result();
        if (!result.rejected.isEmpty()) {
            telemetry.record(Metric.PINGS_REFUSED, result.rejected.size());
        }
        return result;
    }
}
