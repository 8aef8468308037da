package dev.fenceline.formats.fencefile;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What settles the things that a fence file leaves open.
 *
 * @param nameProperty the property that names the fences
 * @param crs the coordinate system of a file that states none, such as EPSG:27700
 */
public record FenceOptions(
        List<String> layers,
        @Nullable String nameProperty,
        @Nullable String crs) {
    public static final FenceOptions NONE = new FenceOptions(List.of(), null, null);
}
