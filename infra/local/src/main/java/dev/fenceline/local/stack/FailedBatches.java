package dev.fenceline.local.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.store.AssetItemFormat;
import dev.fenceline.aws.store.S3BlobStore;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.pipeline.redrive.Redrive;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.UnreadableDataException;
import dev.fenceline.service.stores.ParkedKind;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The documents of Lambda's on-failure destination, each of which holds a batch of one of the two streams, or only its place. */
final class FailedBatches {

    /** A name is the prefix, the mapping, the shard, the date, and the time of the failure with a random suffix. */
    private static final Pattern AFTER_SHARD = Pattern.compile("/\\d{4}/\\d\\d/\\d\\d/[^/]*$");

    private static final String PINGS_PLACE = "KinesisBatchInfo";
    private static final String OUTBOXES_PLACE = "DDBStreamBatchInfo";

    private final BlobStore bucket;
    private final StreamRereader streams;
    private final Redrive redrive;
    private final List<String> stillParked = new ArrayList<>();
    private int redriven;

    FailedBatches(BlobStore bucket, StreamRereader streams, Redrive redrive) {
        this.streams = streams;
        this.bucket = bucket;
        this.redrive = redrive;
    }

    /** A document is deleted only once all its records are back. */
    Redrive.Result putBack() {
        for (String name : inStreamOrder(bucket.list(S3BlobStore.FAILED_BATCH_PREFIX))) {
            int problemsBefore = stillParked.size();
            bucket.get(name)
                    .ifPresent(document ->
                            orNote(name, () -> putBack(name, StoredJson.read(document, JsonNode.class))));
            if (stillParked.size() == problemsBefore) {
                bucket.delete(name);
            }
        }
        return new Redrive.Result(redriven, stillParked);
    }

    /** A shard fails before its children do. Within it only sequence numbers tell: many batches can fail in one second. */
    private List<String> inStreamOrder(List<String> names) {
        Map<String, BigInteger> starts = names.stream().collect(toMap(name -> name, this::firstSequenceNumber));
        return names.stream()
                .sorted(Comparator.comparing(name -> name.substring(name.lastIndexOf('/'))))
                .collect(groupingBy(name -> AFTER_SHARD.matcher(name).replaceFirst(""), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .flatMap(shard -> shard.stream().sorted(Comparator.comparing(name -> requireNonNull(starts.get(name)))))
                .toList();
    }

    /** Zero for a document that cannot be read, which is reported when its turn comes. */
    private BigInteger firstSequenceNumber(String name) {
        try {
            JsonNode document = StoredJson.read(bucket.get(name).orElse(new byte[0]), JsonNode.class);
            JsonNode first = recordsOf(document).path(0);
            return first.isMissingNode()
                    ? placeOf(document).start()
                    : new BigInteger(
                            first.at(first.has("dynamodb") ? "/dynamodb/SequenceNumber" : "/kinesis/sequenceNumber")
                                    .asText());
        } catch (UnreadableDataException | NumberFormatException e) {
            return BigInteger.ZERO;
        }
    }

    /** AWS documents the payload as text, in an example that could as well stand for an object. */
    private static JsonNode recordsOf(JsonNode document) {
        JsonNode payload = document.path("payload");
        boolean isEncoded = payload.isTextual() && !payload.asText().isBlank();
        return (isEncoded ? StoredJson.read(payload.asText().getBytes(UTF_8), JsonNode.class) : payload)
                .path("Records");
    }

    private static StreamRereader.Stretch placeOf(JsonNode document) {
        JsonNode place = document.path(document.has(PINGS_PLACE) ? PINGS_PLACE : OUTBOXES_PLACE);
        try {
            return new StreamRereader.Stretch(
                    place.path("streamArn").asText(),
                    place.path("shardId").asText(),
                    new BigInteger(place.path("startSequenceNumber").asText()),
                    new BigInteger(place.path("endSequenceNumber").asText()));
        } catch (NumberFormatException e) {
            throw new UnreadableDataException("It holds no batch of records, nor the place of one.", e);
        }
    }

    private void putBack(String name, JsonNode document) {
        JsonNode records = recordsOf(document);
        if (!records.isEmpty()) {
            records.forEach(record -> orNote(name, () -> putBack(record)));
        } else if (document.has(PINGS_PLACE)) {
            streams.forEachRecord(
                    placeOf(document), data -> orNote(name, () -> putBack(ParkedKind.STREAM_RECORD, data)));
        } else {
            streams.forEachOutbox(placeOf(document), data -> orNote(name, () -> putBack(ParkedKind.OUTBOX, data)));
        }
    }

    private void putBack(JsonNode record) {
        JsonNode outbox = record.at("/dynamodb/NewImage/" + AssetItemFormat.OUTBOX + "/B");
        if (!record.has("dynamodb")) {
            putBack(ParkedKind.STREAM_RECORD, bytesOf(record.at("/kinesis/data")));
        } else if (!outbox.isMissingNode()) {
            putBack(ParkedKind.OUTBOX, AssetItemFormat.unpackOutbox(bytesOf(outbox)));
        }
    }

    private void putBack(ParkedKind kind, byte[] data) {
        redrive.putBack(kind, data);
        redriven++;
    }

    private static byte[] bytesOf(JsonNode base64) {
        try {
            return Base64.getDecoder().decode(base64.asText());
        } catch (IllegalArgumentException e) {
            throw new UnreadableDataException("A record is not in base64.", e);
        }
    }

    private void orNote(String name, Runnable step) {
        try {
            step.run();
        } catch (UnreadableDataException e) {
            stillParked.add(name + ": " + e.getMessage());
        }
    }
}
