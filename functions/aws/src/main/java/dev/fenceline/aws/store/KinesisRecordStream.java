package dev.fenceline.aws.store;

import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Telemetry;
import java.util.List;
import java.util.stream.IntStream;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.PutRecordsResultEntry;

/** The record stream on Kinesis. */
final class KinesisRecordStream implements RecordStream {
    /** The limit in bytes is far above what the pings of one API request take. */
    private static final int MAX_RECORDS_PER_CALL = 500;

    private final Stack stack;
    private final Telemetry telemetry;

    KinesisRecordStream(Stack stack, Telemetry telemetry) {
        this.stack = stack;
        this.telemetry = telemetry;
    }

    @Override
    public List<Entry> append(List<Entry> entries) {
        return Calls.inParallel(Calls.chunks(entries, MAX_RECORDS_PER_CALL), this::put).stream()
                .flatMap(List::stream)
                .toList();
    }

    private List<Entry> put(List<Entry> entries) {
        List<PutRecordsRequestEntry> records =
                entries.stream().map(KinesisRecordStream::recordOf).toList();
        try {
            List<PutRecordsResultEntry> results = Calls.orUnavailable(() -> stack.clients()
                            .kinesis()
                            .putRecords(request -> request.streamName(stack.name(Resource.PING_STREAM))
                                    .records(records)))
                    .records();
            return IntStream.range(0, entries.size())
                    .filter(i -> results.get(i).errorCode() != null)
                    .mapToObj(entries::get)
                    .toList();
        } catch (StoreUnavailableException e) {
            telemetry.warn("Kinesis turned away a whole request.", e);
            return entries;
        }
    }

    /** The key is a digest, because an owner and an asset together can pass Kinesis's 256 characters. */
    private static PutRecordsRequestEntry recordOf(Entry entry) {
        return PutRecordsRequestEntry.builder()
                .partitionKey(Ids.derive(entry.key().owner(), entry.key().asset()))
                .data(SdkBytes.fromByteArrayUnsafe(entry.data()))
                .build();
    }
}
