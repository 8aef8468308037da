package dev.fenceline.formats.fence;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Shape;
import dev.fenceline.formats.value.Warning;
import java.util.List;
import java.util.Set;

/**
 * A user's fence, checked and ready to be saved or replayed.
 *
 * @param deleteAtMillis when the service is to delete it, or {@link #NEVER}
 * @param feature the GeoJSON Feature to give back: its id as a string, the user's properties, none of the server's
 * @param blankSettings those that were given as null or empty, which the Feature therefore lacks
 */
public record FenceDraft(
        String id,
        Routing routing,
        boolean active,
        FenceRules rules,
        long deleteAtMillis,
        Shape shape,
        int vertexCount,
        ObjectNode feature,
        Set<String> blankSettings,
        List<Warning> warnings) {
    public static final long NEVER = Long.MAX_VALUE;
}
