package dev.fenceline.local.doctor;

import dev.fenceline.formats.value.Problem;
import java.util.HashMap;
import java.util.Map;

/** What a stack with given parameters asks of its account. */
record Demand(
        boolean onDemandStream,
        int shards,
        int batchesPerShard,
        int maxSenders,
        int memoryMegabytes,
        int requestsPerSecond,
        int burstRequests) {
    /** The template's, for the parameters that bear on a quota. */
    static final Map<String, String> DEFAULTS = Map.of(
            "StreamMode", "ON_DEMAND",
            "StreamShards", "4",
            "BatchesPerShard", "1",
            "MaxSenders", "5",
            "FenceMemoryMegabytes", "2048",
            "ApiRequestsPerSecond", "2000",
            "ApiBurstRequests", "1250");

    private static final int FIRST_ON_DEMAND_SHARDS = 4;
    private static final int DEAD_LETTER_READERS = 2;

    /** The sweep, and dispatch's release of held outboxes. */
    private static final int TIMERS = 2;

    /** Other parameters are ignored, so that the list given to {@code sam deploy} can be used as it is. */
    static Demand of(Map<String, String> given) {
        Map<String, String> parameters = new HashMap<>(DEFAULTS);
        parameters.putAll(given);
        boolean onDemand = "ON_DEMAND".equals(parameters.get("StreamMode"));
        if (!onDemand && !"PROVISIONED".equals(parameters.get("StreamMode"))) {
            throw Problem.invalid("StreamMode", "StreamMode must be ON_DEMAND or PROVISIONED.");
        }
        return new Demand(
                onDemand,
                onDemand ? FIRST_ON_DEMAND_SHARDS : number(parameters, "StreamShards"),
                number(parameters, "BatchesPerShard"),
                number(parameters, "MaxSenders"),
                number(parameters, "FenceMemoryMegabytes"),
                number(parameters, "ApiRequestsPerSecond"),
                number(parameters, "ApiBurstRequests"));
    }

    /** The most functions that run at once beside the API's, if the table's stream has as many shards as the pings'. */
    long pipelineConcurrency() {
        long evaluators = (long) shards * batchesPerShard;
        long dispatchers = evaluators;
        return evaluators + dispatchers + maxSenders + DEAD_LETTER_READERS + TIMERS;
    }

    private static int number(Map<String, String> parameters, String name) {
        String text = parameters.getOrDefault(name, "");
        if (!text.matches("[1-9]\\d{0,8}")) {
            throw Problem.invalid(name, name + " must be a whole number above 0, not '" + Problem.excerpt(text) + "'.");
        }
        return Integer.parseInt(text);
    }
}
