package dev.fenceline.service.pipeline.redrive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.service.delivery.DeliveryMessage;
import dev.fenceline.service.pipeline.dispatch.Dispatcher;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.pipeline.stream.RecordAppender;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.UnreadableDataException;
import dev.fenceline.service.stores.ParkedKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Puts parked records back into the pipeline, oldest first. */
public final class Redrive {
    /** @param stillParked each record that still cannot be read, with the cause */
    public record Result(int redriven, List<String> stillParked) {}

    private final BlobStore blobs;
    private final RecordAppender appender;
    private final Dispatcher dispatcher;
    private final DeliveryQueue queue;

    public Redrive(BlobStore blobs, RecordAppender appender, Dispatcher dispatcher, DeliveryQueue queue) {
        this.blobs = blobs;
        this.appender = appender;
        this.dispatcher = dispatcher;
        this.queue = queue;
    }

    /** Safe to stop and to run again. */
    public Result run() {
        int redriven = 0;
        List<String> stillParked = new ArrayList<>();
        for (ParkedKind kind : ParkedKind.values()) {
            for (String name : blobs.list(kind.prefix())) {
                try {
                    Optional<byte[]> data = blobs.get(name);
                    if (data.isPresent()) {
                        putBack(kind, data.get());
                        blobs.delete(name);
                        redriven++;
                    }
                } catch (UnreadableDataException e) {
                    stillParked.add(name + ": " + e.getMessage());
                }
            }
        }
        return new Result(redriven, stillParked);
    }

    /** @throws UnreadableDataException if the record still cannot be read */
    public void putBack(ParkedKind kind, byte[] data) {
        switch (kind) {
            case STREAM_RECORD ->
                appender.append(List.of(AssetRecord.fromBytes(data).asRedriven()));
            case OUTBOX -> dispatcher.dispatchOrThrow(data);
            case QUEUE_MESSAGE ->
                queue.enqueue(List.of(
                        DeliveryMessage.fromBody(new String(data, UTF_8)).toRedrivenMessage()));
        }
    }
}
