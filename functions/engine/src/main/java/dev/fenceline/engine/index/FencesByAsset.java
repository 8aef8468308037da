package dev.fenceline.engine.index;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The fences that have one of the rules which need {@code assets}, by each asset that they name. */
final class FencesByAsset {
    private final Map<String, NavigableMap<String, Fence>> byAsset = new HashMap<>();
    private final Predicate<FenceRules> hasRule;

    FencesByAsset(Predicate<FenceRules> hasRule) {
        this.hasRule = hasRule;
    }

    /** In id order. */
    Collection<Fence> naming(String assetId) {
        NavigableMap<String, Fence> fences = byAsset.isEmpty() ? null : byAsset.get(assetId);
        return fences == null ? List.of() : fences.values();
    }

    void replace(String id, @Nullable Fence before, @Nullable Fence after) {
        for (String assetId : namedBy(before)) {
            byAsset.computeIfPresent(assetId, (unused, fences) -> {
                fences.remove(id);
                return fences.isEmpty() ? null : fences;
            });
        }
        for (String assetId : namedBy(after)) {
            byAsset.computeIfAbsent(assetId, unused -> new TreeMap<>()).put(id, after);
        }
    }

    private Set<String> namedBy(@Nullable Fence fence) {
        return fence != null && hasRule.test(fence.rules())
                ? requireNonNull(fence.rules().assets())
                : Set.of();
    }
}
