package dev.fenceline.local.doctor;

import static dev.fenceline.local.doctor.Finding.Level.FAILED;
import static dev.fenceline.local.doctor.Finding.Level.OK;
import static dev.fenceline.local.doctor.Finding.Level.WARNING;

import dev.fenceline.local.output.Words;
import dev.fenceline.local.stack.AccountQuotas;
import dev.fenceline.service.port.StoreUnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Holds a stack's demand against its account's quotas. */
record QuotaChecks(Demand demand) {
    private static final String LAMBDA = "Lambda";
    private static final String GATEWAY = "API Gateway";
    private static final String KINESIS = "Kinesis";

    private static final int USUAL_CONCURRENCY = 1000;
    private static final int NEW_ACCOUNT_MEGABYTES = 3008;

    /** Senders wait for subscribers, so they are the ones that can hold on to concurrency. This share is ample. */
    private static final int CONCURRENCY_PER_SENDER = 5;

    private static final int AMPLE_SENDERS = 200;

    private static final Finding NO_KINESIS = new Finding(
            FAILED,
            KINESIS,
            "The account has no subscription for Kinesis, so a deploy would fail. AWS's Free plan leaves it out: "
                    + "upgrade to the Paid plan. An account that is still being activated gets the same answer.");

    /** @param deployed whether the stack's stream exists, and so is counted as used already */
    List<Finding> against(AccountQuotas quotas, boolean deployed) {
        List<Finding> findings = new ArrayList<>();
        findings.add(ifReadable(LAMBDA, () -> lambda(quotas.lambdaConcurrency())));
        findings.add(ifReadable(GATEWAY, () -> gateway(quotas.gateway())));
        if (!deployed) {
            findings.add(ifReadable(
                    KINESIS, () -> quotas.streams().map(this::kinesis).orElse(NO_KINESIS)));
        }
        return findings;
    }

    Finding lambda(int concurrency) {
        String allows = "The account runs " + concurrency + " functions at once. ";
        int advisedSenders = Math.min(AMPLE_SENDERS, concurrency / CONCURRENCY_PER_SENDER);
        if (demand.maxSenders() >= concurrency) {
            return new Finding(
                    FAILED,
                    LAMBDA,
                    allows + "Slow subscribers could take them all, and pings would be refused. Set MaxSenders="
                            + Math.max(2, concurrency / 2) + " or less.");
        }
        if (concurrency < USUAL_CONCURRENCY && demand.memoryMegabytes() > NEW_ACCOUNT_MEGABYTES) {
            return new Finding(
                    WARNING,
                    LAMBDA,
                    allows + "If that is because it is new, it also refuses a FenceMemoryMegabytes over "
                            + NEW_ACCOUNT_MEGABYTES + ".");
        }
        if (demand.pipelineConcurrency() >= concurrency) {
            return new Finding(
                    WARNING,
                    LAMBDA,
                    allows + "Under load the pipeline runs up to " + demand.pipelineConcurrency()
                            + ", which leaves none for the API, so it would answer 5xx. "
                            + "Ask Service Quotas for more 'Concurrent executions'.");
        }
        if (2L * demand.maxSenders() < advisedSenders) {
            return new Finding(
                    WARNING,
                    LAMBDA,
                    allows + "With only " + demand.maxSenders()
                            + " senders, a few slow subscribers delay the others. Set MaxSenders=" + advisedSenders
                            + ".");
        }
        return new Finding(OK, LAMBDA, allows.strip());
    }

    Finding gateway(AccountQuotas.Gateway quota) {
        long rate = (long) quota.requestsPerSecond();
        String allows = "The account takes " + rate + " requests a second, in bursts of " + quota.burstRequests() + ".";
        String changes = (demand.requestsPerSecond() > rate ? " ApiRequestsPerSecond=" + rate : "")
                + (demand.burstRequests() > quota.burstRequests() ? " ApiBurstRequests=" + quota.burstRequests() : "");
        return changes.isEmpty()
                ? new Finding(OK, GATEWAY, allows)
                : new Finding(FAILED, GATEWAY, allows + " A stack may not ask for more. Set" + changes + ".");
    }

    Finding kinesis(AccountQuotas.Streams free) {
        String room = "The account has room for "
                + (demand.onDemandStream()
                        ? Words.count(free.onDemandStreams(), "on-demand stream")
                        : Words.count(free.shards(), "shard"))
                + ".";
        boolean fits = demand.onDemandStream() ? free.onDemandStreams() > 0 : free.shards() >= demand.shards();
        return fits
                ? new Finding(OK, KINESIS, room)
                : new Finding(
                        FAILED, KINESIS, room + " Ask Service Quotas for more, or change StreamMode or StreamShards.");
    }

    private static Finding ifReadable(String subject, Supplier<Finding> check) {
        try {
            return check.get();
        } catch (StoreUnavailableException e) {
            return new Finding(FAILED, subject, "The quota could not be read. " + e.getMessage());
        }
    }
}
