package dev.fenceline.formats.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.deser.std.JsonNodeDeserializer;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;

/** The one JSON dialect: record components are written in snake_case, and enum constants in lower case. */
public final class Json {
    public static final ObjectMapper MAPPER = mapper(Limits.JSON_DEPTH);

    private static final JsonFactory TREE_PARSERS = requestParsers(Limits.JSON_TOKENS);
    private static final JsonFactory STREAM_PARSERS = requestParsers(StreamReadConstraints.DEFAULT_MAX_TOKEN_COUNT);

    private static final int USUAL_LINE_BYTES = 512;

    /** Jackson lets an exponent that no BigDecimal can hold escape as an unchecked exception. */
    private static final class TreeReader extends JsonNodeDeserializer {
        private static final long serialVersionUID = 1;

        @Override
        public JsonNode deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            try {
                return super.deserialize(parser, context);
            } catch (NumberFormatException e) {
                throw new StreamConstraintsException("exponent too long");
            }
        }
    }

    /** Jackson blames the input for whatever a constructor throws, even if the JVM ran out of memory there. */
    private static final class ErrorsPassThrough extends DeserializationProblemHandler {
        @Override
        public Object handleInstantiationProblem(
                DeserializationContext context, Class<?> type, Object argument, Throwable problem) {
            Faults.ofTheJvm(problem).ifPresent(error -> {
                throw error;
            });
            return NOT_HANDLED;
        }
    }

    private Json() {}

    /** For JSON that may nest deeper than a request. Otherwise use {@link #MAPPER}. */
    public static ObjectMapper mapper(int maxDepth) {
        return JsonMapper.builder(JsonFactory.builder()
                        .streamReadConstraints(StreamReadConstraints.builder()
                                .maxNestingDepth(maxDepth)
                                .build())
                        .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                        .build())
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .enumNamingStrategy(EnumNamingStrategies.SNAKE_CASE)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                // Users' numbers are given back with every digit, which a double would not keep.
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .addHandler(new ErrorsPassThrough())
                .addModule(new SimpleModule().addDeserializer(JsonNode.class, new TreeReader()))
                .build();
    }

    public static byte[] bytes(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String text(Object value) {
        return new String(bytes(value), UTF_8);
    }

    /** One value a line, with no line feed after the last. */
    public static String lines(List<?> values) {
        var bytes = new ByteArrayOutputStream(values.size() * USUAL_LINE_BYTES);
        try (SequenceWriter lines = MAPPER.writer()
                .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                .withRootValueSeparator("\n")
                .writeValues(bytes)) {
            lines.writeAll(values);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toString(UTF_8);
    }

    /** A value that is written as this JSON, unparsed. */
    public static RawValue verbatim(byte[] json) {
        return new RawValue(new String(json, UTF_8));
    }

    /** For a request's body that is read without making a tree of it all. */
    public static JsonParser parser(byte[] json) throws IOException {
        return STREAM_PARSERS.createParser(json);
    }

    private static JsonFactory requestParsers(long maxTokens) {
        return JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(Limits.JSON_DEPTH)
                        .maxNameLength(Limits.JSON_NAME_BYTES)
                        .maxTokenCount(maxTokens)
                        .build())
                .build();
    }

    /** Parses a user's JSON object. */
    public static ObjectNode parseObject(byte[] json) {
        try (JsonParser parser = TREE_PARSERS.createParser(json)) {
            if (parser.nextToken() != null && MAPPER.readValue(parser, JsonNode.class) instanceof ObjectNode object) {
                return object;
            }
            throw new Problem(ValueProblem.INVALID_JSON, null, "The body must be a JSON object.");
        } catch (IOException e) {
            throw refusal(e);
        }
    }

    /** Says where a user's JSON is broken, without quoting it. */
    public static Problem refusal(IOException cause) {
        if (cause instanceof StreamConstraintsException limit) {
            if (limit.getOriginalMessage().contains("Token count")) {
                return new Problem(
                        ValueProblem.JSON_TOO_LARGE,
                        null,
                        String.format(
                                Locale.ROOT,
                                "The JSON has more than the limit of %,d values, names and brackets. Send less at once.",
                                Limits.JSON_TOKENS));
            }
            return new Problem(
                    ValueProblem.INVALID_JSON,
                    null,
                    limit.getOriginalMessage().contains("nesting")
                            ? "The JSON is nested deeper than the limit of " + Limits.JSON_DEPTH + "."
                            : "The JSON holds a number, name or string that is too long.");
        }
        JsonLocation at = cause instanceof JsonProcessingException broken ? broken.getLocation() : null;
        return new Problem(
                ValueProblem.INVALID_JSON,
                null,
                "The JSON is not valid"
                        + (at == null ? "." : " at line " + at.getLineNr() + ", column " + at.getColumnNr() + "."));
    }
}
