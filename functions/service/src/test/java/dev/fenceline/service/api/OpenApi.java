package dev.fenceline.service.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.dialect.Dialects;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.api.http.Api;
import dev.fenceline.service.api.http.ApiRequest;
import dev.fenceline.service.testing.ApiClient.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The description that an API serves of itself, and checks of real traffic against it. */
final class OpenApi {
    private static final String ADDRESS = "urn:fenceline:openapi";

    record Operation(String method, String path, String pointer) {
        String name() {
            return method + " " + path;
        }
    }

    private final JsonNode document;
    private final SchemaRegistry schemas;

    OpenApi(Api api) {
        byte[] yaml = api.handle(new ApiRequest("GET", "/openapi.yaml", "", Map.of(), new byte[0]))
                .body();
        try {
            document = new YAMLMapper().readTree(yaml);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        schemas = SchemaRegistry.withDefaultDialect(
                Dialects.getOpenApi31(),
                registry -> registry.schemas(Map.of(ADDRESS, new String(Json.bytes(document), UTF_8)))
                        .schemaRegistryConfig(SchemaRegistryConfig.builder()
                                .formatAssertionsEnabled(true)
                                .build()));
    }

    JsonNode at(String pointer) {
        return document.at(pointer);
    }

    List<Operation> operations() {
        List<Operation> operations = new ArrayList<>();
        document.get("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) -> {
                    if (operation.has("responses")) {
                        operations.add(new Operation(
                                method.toUpperCase(Locale.ROOT), path, "/paths/" + escaped(path) + "/" + method));
                    }
                }));
        return operations;
    }

    Operation operationFor(String method, String target) {
        String path = target.split("\\?", 2)[0];
        return operations().stream()
                .filter(operation ->
                        operation.method.equals(method) && path.matches(operation.path.replaceAll("\\{\\w+}", "[^/]+")))
                .findFirst()
                .orElseThrow(() -> new AssertionError(method + " " + path + " is not described."));
    }

    List<String> queryParameters(Operation operation) {
        return Stream.of(operation.pointer, "/paths/" + escaped(operation.path))
                .flatMap(pointer -> at(pointer + "/parameters").valueStream())
                .map(parameter -> parameter.has("$ref")
                        ? at(parameter.get("$ref").asText().substring(1))
                        : parameter)
                .filter(parameter -> parameter.get("in").asText().equals("query"))
                .map(parameter -> parameter.get("name").asText())
                .toList();
    }

    /** Fails unless the status, required headers, media type and body are as described. */
    void checkResponse(Operation operation, Reply reply) {
        String what = operation.name() + " answering " + reply.status() + " " + reply.json();
        String pointer = operation.pointer + "/responses/" + (reply.status() >= 500 ? "5XX" : reply.status());
        assertThat(at(pointer).isObject()).as("%s is described", what).isTrue();
        if (at(pointer).has("$ref")) {
            pointer = at(pointer).get("$ref").asText().substring(1);
        }
        at(pointer + "/headers").forEachEntry((name, header) -> {
            if (header.path("required").asBoolean()) {
                assertThat(reply.headers()).as(what).containsKey(name);
            }
        });
        String type = reply.headers().get("Content-Type");
        if (type == null || reply.status() == 304) {
            assertThat(at(pointer).has("content")).as("%s has a body", what).isFalse();
            return;
        }
        String content = pointer + "/content/" + escaped(type.split(";", 2)[0]);
        assertThat(at(content).isObject())
                .as("%s as %s is described", what, type)
                .isTrue();
        if (type.contains("json")) {
            checkValue(content + "/schema", reply.json(), what);
        }
    }

    void checkRequestBody(String operationPointer, JsonNode body) {
        checkValue(
                operationPointer + "/requestBody/content/application~1json/schema",
                body,
                operationPointer + " taking " + body);
    }

    void checkValue(String schemaPointer, JsonNode value, String what) {
        assertThat(schemas.getSchema(SchemaLocation.of(ADDRESS + "#" + schemaPointer))
                        .validate(value))
                .as(what)
                .isEmpty();
    }

    private static String escaped(String segment) {
        return segment.replace("/", "~1");
    }
}
