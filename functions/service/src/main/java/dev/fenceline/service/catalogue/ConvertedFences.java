package dev.fenceline.service.catalogue;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Whom the fences that earlier releases stored had listed, and since when. Those releases kept no earlier form of a fence,
 * and noted no consumers on a visit. It never changes, so any thread may use it.
 */
public final class ConvertedFences {
    public static final ConvertedFences NONE = new ConvertedFences();

    private final Map<String, Long> knownFromMillis = new HashMap<>();
    private final Map<String, Set<String>> byConsumer = new HashMap<>();

    private ConvertedFences() {}

    ConvertedFences(Contents contents, RevisionArchive archive) {
        contents.all().forEach(slot -> add(slot.entry()));
        for (boolean areNamed : List.of(false, true)) {
            archive.forEach(
                    archive.keys().inForceWithin(Stamps.UPGRADE, Stamps.UPGRADE, areNamed),
                    former -> add(former.entry()));
        }
    }

    public int count() {
        return knownFromMillis.size();
    }

    public boolean has(String fenceId) {
        return knownFromMillis.containsKey(fenceId);
    }

    /** Whether it is one of them, and was not edited or deleted after a time. */
    public boolean isKnownAt(String fenceId, long timeMillis) {
        return timeMillis >= knownFromMillis.getOrDefault(fenceId, Long.MAX_VALUE);
    }

    /** The ids of those that listed a consumer at the upgrade. */
    public Set<String> listing(String consumer) {
        return Collections.unmodifiableSet(byConsumer.getOrDefault(consumer, Set.of()));
    }

    private void add(FenceEntry entry) {
        if (entry.revision().kind() != Revision.Kind.CONVERTED) {
            return;
        }
        boolean wasNeverEdited = entry.isRevision() && entry.createdAtMillis() == entry.updatedAtMillis();
        knownFromMillis.put(entry.id(), wasNeverEdited ? Long.MIN_VALUE : entry.updatedAtMillis());
        if (entry.isRevision()) {
            for (String consumer : entry.routing().consumers()) {
                byConsumer.computeIfAbsent(consumer, each -> new HashSet<>()).add(entry.id());
            }
        }
    }
}
