package dev.fenceline.aws.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.CustomPojoSerializer;
import com.fasterxml.jackson.annotation.JsonIgnoreType;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;
import java.util.Date;

/**
 * Reads events and writes responses for Lambda's runtime, which finds this as a service. The runtime would otherwise
 * load a second Jackson of its own, which is a sixth of a cold start and cannot be primed.
 */
@SuppressWarnings("TypeParameterUnusedInFormals") // The runtime's interface declares them so.
public final class EventSerializer implements CustomPojoSerializer {
    /** Events give times in fractional seconds, and no handler reads them. */
    @JsonIgnoreType
    private interface Skipped {}

    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .defaultPropertyInclusion(JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, null))
            .addMixIn(Date.class, Skipped.class)
            .build();

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals") // Lambda's interface has this signature.
    public <T> T fromJson(InputStream input, Type type) {
        try {
            return MAPPER.readValue(input, MAPPER.constructType(type));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals") // Lambda's interface has this signature.
    public <T> T fromJson(String input, Type type) {
        return fromJson(new ByteArrayInputStream(input.getBytes(UTF_8)), type);
    }

    @Override
    public <T> void toJson(T value, OutputStream output, Type type) {
        try {
            MAPPER.writeValue(output, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
