package dev.fenceline.aws.store;

import dev.fenceline.service.port.RowWrite;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** A condition on an item's version, in DynamoDB's terms. It refuses an empty expression or map, hence the nulls. */
record Condition(@Nullable String expression, @Nullable Map<String, AttributeValue> values) {
    private static final String ABSENT = "attribute_not_exists(" + Items.VERSION + ")";

    static Condition of(RowWrite.Condition kind, long version) {
        Map<String, AttributeValue> values = Map.of(":version", Items.number(version));
        return switch (kind) {
            case ALWAYS -> new Condition(null, null);
            case ABSENT -> new Condition(ABSENT, null);
            case VERSION_IS -> new Condition(Items.VERSION + " = :version", values);
            case NOT_NEWER -> new Condition(ABSENT + " OR " + Items.VERSION + " <= :version", values);
        };
    }
}
