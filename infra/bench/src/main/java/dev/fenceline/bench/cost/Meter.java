package dev.fenceline.bench.cost;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.testing.CallLog;
import dev.fenceline.aws.testing.DeployedFunction;
import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.aws.testing.InProcessFunction;
import dev.fenceline.aws.testing.Invoker;
import dev.fenceline.aws.testing.Pipeline;
import dev.fenceline.aws.testing.Template;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequest;

/**
 * Runs handlers and bills each invocation. Requests, units and bytes are counted. Time is modelled, since the
 * emulator's is not AWS's: the measured CPU time, stretched to the function's share of a core, plus assumed waits.
 */
final class Meter {
    private static final Map<String, Integer> WAIT_MILLIS = Map.of("dynamodb", 6, "kinesis", 20, "sqs", 15, "s3", 30);
    static final int SUBSCRIBER_WAIT_MILLIS = 200;
    private static final double CALLS_AT_ONCE = 32;
    private static final double MEGABYTES_PER_CORE = 1769;

    private static final int LOG_OVERHEAD_BYTES = 26;
    private static final int RESPONSE_HEADER_BYTES = 220;

    /** The values of an access log line, filled in. */
    private static final int ACCESS_LOG_BYTES = Template.json()
                    .at("/Resources/Api/Properties/AccessLogSettings/Format")
                    .asText()
                    .replaceAll("\\$[\\w.]+", "")
                    .length()
            + "Kx3VbjAYoAMEPzw=203.0.113.100POSTANY /locations20220230".length();

    private static final double SHARD_PUT_UNIT_BYTES = 25 * 1024;

    /**
     * @param ofRequests what grows with requests and batches
     * @param ofAssets what the evaluator stores, and all that follows from it
     */
    record Usage(Bill ofRequests, Bill ofAssets) {
        Bill total() {
            return new Bill().plus(ofRequests, 1).plus(ofAssets, 1);
        }
    }

    private final EmulatedStack stack;
    private final CallLog calls = new CallLog();
    private final TableUnits tables;
    private Usage usage = new Usage(new Bill(), new Bill());

    Meter(EmulatedStack stack) {
        this.stack = stack;
        this.tables = new TableUnits(stack.clock());
    }

    /** What has been used since the last call. */
    Usage take() {
        Usage taken = usage;
        usage = new Usage(new Bill(), new Bill());
        return taken;
    }

    Invoker launch(DeployedFunction function) {
        var handler = new InProcessFunction(stack, function, calls.recorder(function.name()));
        return new Invoker() {
            @Override
            public JsonNode invoke(JsonNode event) {
                calls.clear();
                int loggedBefore = handler.log().length();
                long cpuNanosBefore = cpuNanos();
                JsonNode response = handler.invoke(event);
                Bill bill = function.name().matches("Dispatch|Send") ? usage.ofAssets : usage.ofRequests;
                chargeTime(bill, function, Math.max(0, cpuNanos() - cpuNanosBefore) / 1e6, calls.calls());
                calls.calls().forEach(call -> charge(storesAssets(call) ? usage.ofAssets : bill, call));
                handler.log().substring(loggedBefore).strip().lines().forEach(line -> chargeLog(bill, line.length()));
                chargeTrigger(bill, event, response);
                return response;
            }

            @Override
            public String log() {
                return handler.log();
            }

            @Override
            public void close() {
                handler.close();
            }
        };
    }

    private static void chargeTime(Bill bill, DeployedFunction function, double cpuMillis, List<CallLog.Call> made) {
        double millis = cpuMillis * Math.max(1, MEGABYTES_PER_CORE / function.memoryMegabytes());
        // Only dispatch and evaluate make many calls of one kind side by side.
        double atOnce = function.name().matches("Evaluate|Dispatch") ? CALLS_AT_ONCE : 1;
        for (List<CallLog.Call> same : made.stream()
                .collect(Collectors.groupingBy(CallLog.Call::operation))
                .values()) {
            millis += Math.ceil(same.size() / atOnce)
                    * WAIT_MILLIS.getOrDefault(same.get(0).service(), 0);
        }
        millis += function.name().equals("Send") ? SUBSCRIBER_WAIT_MILLIS : 0;
        bill.add(Price.LAMBDA_REQUEST, 1);
        bill.add(Price.LAMBDA_GB_SECOND, Math.ceil(millis) / 1000 * function.memoryMegabytes() / 1024);
    }

    /** The catalogue is read once a batch. */
    private boolean storesAssets(CallLog.Call call) {
        return call.function().equals("Evaluate")
                && call.service().equals("dynamodb")
                && !call.request()
                        .getValueForField("TableName", String.class)
                        .equals(Optional.of(stack.name(Resource.CATALOGUES_TABLE)));
    }

    private void charge(Bill bill, CallLog.Call call) {
        if (call.request() instanceof PutRecordsRequest put) {
            put.records().forEach(record -> {
                int bytes = record.data().asByteArrayUnsafe().length
                        + record.partitionKey().length();
                bill.addBytes(Price.STREAM_GB_IN, Math.ceil(bytes / 1024.0) * 1024);
                bill.addBytes(Price.STREAM_GB_OUT, bytes);
                bill.add(Price.SHARD_PUT_UNIT, Math.ceil(bytes / SHARD_PUT_UNIT_BYTES));
            });
        } else if (call.service().equals("dynamodb")) {
            tables.charge(bill, call.request(), call.response());
        } else if (call.service().equals("sqs")) {
            bill.add(Price.QUEUE_REQUEST, 1);
        } else if (call.operation().equals("GetObject")) {
            bill.add(Price.BUCKET_READ, 1);
        } else if (call.operation().startsWith("List")) {
            bill.add(Price.BUCKET_LIST, 1);
        } else if (call.operation().equals("PutObject")) {
            bill.add(Price.BUCKET_WRITE, 1);
        } else if (!call.operation().equals("DeleteObject")) {
            throw new IllegalStateException("No rule bills " + call.operation());
        }
    }

    private static void chargeTrigger(Bill bill, JsonNode event, JsonNode response) {
        if (event.has("rawPath")) {
            bill.add(Price.API_REQUEST, 1);
            bill.addBytes(
                    Price.TRANSFER_GB_OUT,
                    RESPONSE_HEADER_BYTES + Pipeline.Reply.of(response).body().length);
            chargeLog(bill, ACCESS_LOG_BYTES);
        } else if (event.at("/Records/0").has("receiptHandle")) {
            // Lambda's receive and delete.
            bill.add(Price.QUEUE_REQUEST, 2);
        }
    }

    private static void chargeLog(Bill bill, int bytes) {
        bill.addBytes(Price.LOG_GB, bytes + LOG_OVERHEAD_BYTES);
    }

    /** Of all threads but the compiler's and the collector's. */
    private static long cpuNanos() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return LongStream.of(threads.getAllThreadIds())
                .map(id -> Math.max(0, threads.getThreadCpuTime(id)))
                .sum();
    }
}
