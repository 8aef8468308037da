package dev.fenceline.aws.testing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Function;

/** Stands in for an event source mapping, and does what its deployed properties say. */
public abstract class Mapping {
    final JsonNode properties;

    Mapping(JsonNode properties) {
        this.properties = properties;
    }

    /** Polls once, and gives the function what there is. Returns whether there was anything. Throws if the function did. */
    public abstract boolean deliver(Function<JsonNode, JsonNode> function);

    final int batchSize() {
        return properties.get("BatchSize").asInt();
    }

    /** The identifiers that a response reports as failed. Lambda reads them only if the mapping asks it to. */
    final List<String> failuresIn(JsonNode response) {
        boolean isRead = properties.at("/FunctionResponseTypes/0").asText().equals("ReportBatchItemFailures");
        return isRead ? response.findValuesAsText("itemIdentifier") : List.of();
    }
}
