package dev.fenceline.formats.gis;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.crs.CoordinateSystem;
import org.jspecify.annotations.Nullable;

/** Takes a file's features as GeoJSON. */
@FunctionalInterface
public interface FeatureSink {
    /**
     * @param number its line, or its place in the file from 1
     * @param system that the file states for it
     */
    void accept(long number, ObjectNode feature, @Nullable CoordinateSystem system);
}
