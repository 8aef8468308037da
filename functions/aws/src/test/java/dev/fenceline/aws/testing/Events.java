package dev.fenceline.aws.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Json;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.Record;
import software.amazon.awssdk.services.sqs.model.Message;

/** The JSON that Lambda gives a function, for each of our event sources. */
public final class Events {
    private Events() {}

    /** As an HTTP API does, this decodes the path twice, and encodes a body that is not labelled as text or JSON. */
    public static ObjectNode http(String method, String target, Map<String, String> headers, byte[] body) {
        String[] parts = target.split("\\?", 2);
        String path = percentDecode(percentDecode(parts[0]).split("\\?", 2)[0]);
        ObjectNode event = object().put("version", "2.0")
                .put("rawPath", path)
                .put("rawQueryString", parts.length > 1 ? parts[1] : "");
        headers.forEach(event.putObject("headers")::put);
        event.putObject("requestContext")
                .put("stage", "$default")
                .putObject("http")
                .put("method", method)
                .put("path", path);
        boolean isText = headers.getOrDefault("content-type", "").matches("text/.*|application/json.*");
        if (body.length > 0) {
            event.put("body", isText ? new String(body, UTF_8) : base64(body));
        }
        return event.put("isBase64Encoded", body.length > 0 && !isText);
    }

    public static ObjectNode schedule() {
        ObjectNode event = object().put("version", "0")
                .put("detail-type", "Scheduled Event")
                .put("source", "aws.events")
                .put("time", "2026-01-01T00:00:00Z");
        event.putObject("detail");
        return event;
    }

    public static ObjectNode batch(List<? extends JsonNode> records) {
        ObjectNode event = object();
        event.putArray("Records").addAll(List.copyOf(records));
        return event;
    }

    public static ObjectNode kinesisRecord(String shard, String sequenceNumber, byte[] data) {
        ObjectNode record = object().put("eventSource", "aws:kinesis")
                .put("eventName", "aws:kinesis:record")
                .put("eventID", shard + ":" + sequenceNumber);
        record.putObject("kinesis")
                .put("kinesisSchemaVersion", "1.0")
                .put("partitionKey", "key")
                .put("sequenceNumber", sequenceNumber)
                .put("approximateArrivalTimestamp", 1_700_000_000.123)
                .put("data", base64(data));
        return record;
    }

    static ObjectNode tableRecord(Record change) {
        ObjectNode record = object().put("eventSource", "aws:dynamodb")
                .put("eventName", change.eventNameAsString())
                .put("eventID", change.eventID());
        ObjectNode body = record.putObject("dynamodb")
                .put("ApproximateCreationDateTime", 1_700_000_000)
                .put("SequenceNumber", change.dynamodb().sequenceNumber())
                .put("StreamViewType", change.dynamodb().streamViewTypeAsString());
        body.set("Keys", item(change.dynamodb().keys()));
        if (!change.dynamodb().newImage().isEmpty()) {
            body.set("NewImage", item(change.dynamodb().newImage()));
        }
        return record;
    }

    static ObjectNode queueRecord(String queueArn, Message message) {
        ObjectNode record = object().put("eventSource", "aws:sqs")
                .put("eventSourceARN", queueArn)
                .put("messageId", message.messageId())
                .put("receiptHandle", message.receiptHandle())
                .put("body", message.body());
        message.attributesAsStrings().forEach(record.putObject("attributes")::put);
        return record;
    }

    /** What Lambda's on-failure destination writes to S3. */
    public static ObjectNode failedBatch(JsonNode event) {
        ObjectNode document = object().put("version", "1.0").put("payload", Json.text(event));
        document.putObject("requestContext").put("condition", "RecordAgeExceeded");
        return document;
    }

    /** In DynamoDB's JSON. */
    public static ObjectNode item(Map<String, AttributeValue> attributes) {
        ObjectNode item = object();
        attributes.forEach((name, value) -> item.putObject(name)
                .put(
                        value.type().name(),
                        value.b() != null
                                ? base64(value.b().asByteArray())
                                : value.s() != null ? value.s() : value.n()));
        return item;
    }

    /** The bytes that a record has, in base64, at a JSON pointer. */
    public static byte[] bytesAt(JsonNode record, String pointer) {
        return Base64.getDecoder().decode(record.requiredAt(pointer).asText());
    }

    private static String percentDecode(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    private static ObjectNode object() {
        return Json.MAPPER.createObjectNode();
    }
}
