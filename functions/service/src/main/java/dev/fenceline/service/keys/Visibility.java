package dev.fenceline.service.keys;

import dev.fenceline.formats.value.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one read may show of an owner's data.
 *
 * @param consumer the only one whose fences, visits and events are selected, or null for all
 * @param isRedacted whether the reader is that consumer, who sees only some members of each
 */
public record Visibility(String owner, @Nullable String consumer, boolean isRedacted) {
    /**
     * @param asked the consumer that the request names
     * @throws Problem if a customer names another
     */
    public static Visibility of(Caller caller, @Nullable String asked) {
        if (!(caller.access() instanceof Access.Customer customer)) {
            return new Visibility(caller.owner(), asked, false);
        }
        if (asked != null && !asked.equals(customer.consumer())) {
            throw new Problem(KeyProblem.WRONG_CONSUMER, "consumer", "This key is bound to another consumer.");
        }
        return new Visibility(caller.owner(), customer.consumer(), true);
    }

    /** For the service's own reads. */
    public static Visibility allOf(String owner) {
        return new Visibility(owner, null, false);
    }

    /**
     * The consumer whose own rows a list reads, if any. An asset's or a fence's rows are usually fewer, but a customer's
     * cursor must not tell of those that it may not see.
     */
    public @Nullable String consumerToRead(boolean namesAssetOrFence) {
        return namesAssetOrFence && !isRedacted ? null : consumer;
    }

    /** Whether something with these consumers is selected. */
    public boolean selects(List<String> consumers) {
        return consumer == null || consumers.contains(consumer);
    }
}
