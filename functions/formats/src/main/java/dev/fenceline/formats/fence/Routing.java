package dev.fenceline.formats.fence;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a fence gives its events, and what subscriptions select by.
 *
 * @param eventData a JSON object, as text
 */
public record Routing(
        String name, List<String> consumers, @Nullable String eventData) {
    public Routing(String name, List<String> consumers) {
        this(name, consumers, null);
    }
}
