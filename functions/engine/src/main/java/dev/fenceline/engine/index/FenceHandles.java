package dev.fenceline.engine.index;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Fence;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Small numbers for the fences that cells hold, so that a cell is nothing but numbers. */
final class FenceHandles {
    private static final int BYTES_PER_FENCE = 64;

    private final Map<String, Integer> byId = new HashMap<>();
    private final Deque<Integer> unused = new ArrayDeque<>(0);
    private @Nullable Fence[] fences = new Fence[4];

    /** Beside the fences, since most pings need nothing else of them. */
    private @Nullable String[] ids = new String[fences.length];

    /** The fence's handle, which it gets now if it has none. */
    int of(Fence fence) {
        Integer known = byId.get(fence.id());
        if (known != null) {
            return known;
        }
        int handle = unused.isEmpty() ? byId.size() : unused.pop();
        if (handle == fences.length) {
            fences = Arrays.copyOf(fences, 2 * handle);
            ids = Arrays.copyOf(ids, 2 * handle);
        }
        fences[handle] = fence;
        ids[handle] = fence.id();
        byId.put(fence.id(), handle);
        return handle;
    }

    /** Call once no cell holds the fence. */
    void release(String fenceId) {
        Integer handle = byId.remove(fenceId);
        if (handle != null) {
            fences[handle] = null;
            ids[handle] = null;
            unused.push(handle);
        }
    }

    Fence fence(int handle) {
        return requireNonNull(fences[handle]);
    }

    String id(int handle) {
        return requireNonNull(ids[handle]);
    }

    long bytes() {
        return (long) BYTES_PER_FENCE * (byId.size() + unused.size());
    }
}
