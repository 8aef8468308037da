package dev.fenceline.formats.fence;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Shape;
import java.util.List;

/**
 * A user's fence, checked and ready to be saved or replayed.
 *
 * @param feature the GeoJSON Feature to give back: its id as a string, the user's properties, none of the server's
 */
public record FenceDraft(
        String id,
        Routing routing,
        boolean active,
        FenceRules rules,
        Shape shape,
        int vertexCount,
        ObjectNode feature,
        List<String> warnings) {}
