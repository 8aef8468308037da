package dev.fenceline.aws.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;

/**
 * For {@link Priming}: answers the SDK without a network. It gives back what it was given, and no more: every write
 * succeeds, whatever its condition, and indexes are empty.
 */
final class RehearsalAws implements SdkHttpClient {
    private final Map<String, byte[]> objects = new HashMap<>();
    private final Map<String, NavigableMap<String, JsonNode>> partitions = new HashMap<>();
    private final List<JsonNode> requests = new ArrayList<>();

    /** The values of a member, at any depth, in the requests so far. */
    synchronized List<JsonNode> sent(String member) {
        return requests.stream()
                .flatMap(request -> request.findValues(member).stream())
                .toList();
    }

    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        return new ExecutableHttpRequest() {
            @Override
            public HttpExecuteResponse call() throws IOException {
                byte[] body = request.contentStreamProvider().isPresent()
                        ? request.contentStreamProvider().get().newStream().readAllBytes()
                        : new byte[0];
                return HttpExecuteResponse.builder()
                        .response(SdkHttpResponse.builder().statusCode(200).build())
                        .responseBody(AbortableInputStream.create(
                                new ByteArrayInputStream(answer(request.httpRequest(), body))))
                        .build();
            }

            @Override
            public void abort() {}
        };
    }

    @Override
    public void close() {}

    private synchronized byte[] answer(SdkHttpRequest request, byte[] body) {
        return request.firstMatchingHeader("X-Amz-Target")
                .map(target -> Json.bytes(answer(target.substring(target.indexOf('.') + 1), Json.parseObject(body))))
                .orElseGet(() -> answerAsS3(request, body));
    }

    private ObjectNode answer(String operation, ObjectNode request) {
        requests.add(request);
        ObjectNode answer = Json.MAPPER.createObjectNode();
        String table = request.path("TableName").asText();
        switch (operation) {
            case "PutItem" -> {
                JsonNode item = request.get("Item");
                partition(table, item.get("pk")).put(item.at("/sk/S").asText(), item);
            }
            case "GetItem" -> find(table, request.get("Key")).ifPresent(item -> answer.set("Item", item));
            case "BatchGetItem" ->
                request.get("RequestItems").forEachEntry((name, wanted) -> {
                    ArrayNode items = answer.putObject("Responses").putArray(name);
                    wanted.get("Keys").forEach(key -> find(name, key).ifPresent(items::add));
                });
            case "Query" -> {
                JsonNode values = request.get("ExpressionAttributeValues");
                answer.putArray("Items")
                        .addAll(partition(table, values.path(":partition"))
                                .tailMap(values.at("/:after/S").asText(), false)
                                .values());
            }
            case "PutRecords" ->
                request.get("Records")
                        .forEach(record -> answer.withArray("Records").addObject());
            default -> {}
        }
        return answer;
    }

    private Optional<JsonNode> find(String table, JsonNode key) {
        return Optional.ofNullable(
                partition(table, key.get("pk")).get(key.at("/sk/S").asText()));
    }

    private NavigableMap<String, JsonNode> partition(String table, JsonNode key) {
        return partitions.computeIfAbsent(table + key, name -> new TreeMap<>());
    }

    private byte[] answerAsS3(SdkHttpRequest request, byte[] body) {
        // A small upload is one chunk, after a line with its length.
        request.firstMatchingHeader("x-amz-decoded-content-length").ifPresent(length -> {
            int start = new String(body, UTF_8).indexOf('\n') + 1;
            objects.put(request.encodedPath(), Arrays.copyOfRange(body, start, start + Integer.parseInt(length)));
        });
        if (!request.method().name().equals("GET")) {
            return new byte[0];
        }
        byte[] object = objects.getOrDefault(request.encodedPath(), "<ListBucketResult/>".getBytes(UTF_8));
        return request.firstMatchingHeader("Range")
                .map(range -> range.split("[=-]", -1))
                .map(range -> Arrays.copyOfRange(object, Integer.parseInt(range[1]), Integer.parseInt(range[2]) + 1))
                .orElse(object);
    }
}
