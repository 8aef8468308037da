package dev.fenceline.service.catalogue;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Whom the fences that earlier releases stored had listed. Those releases noted no consumers on a visit. */
final class ConvertedFences {
    private final Map<String, Map<String, Long>> byConsumer = new HashMap<>();

    /** No edit adds to them, so they are read once. */
    ConvertedFences(Contents contents, RevisionArchive archive) {
        contents.all().forEach(slot -> add(slot.entry()));
        for (boolean areNamed : List.of(false, true)) {
            archive.forEach(
                    archive.keys().inForceWithin(Stamps.UPGRADE, Stamps.UPGRADE, areNamed),
                    former -> add(former.entry()));
        }
    }

    /** By fence id, the time from which the fence is known to have listed the consumer. */
    Map<String, Long> listing(String consumer) {
        return Map.copyOf(byConsumer.getOrDefault(consumer, Map.of()));
    }

    private void add(FenceEntry entry) {
        if (entry.revision().kind() == Revision.Kind.CONVERTED && entry.isRevision()) {
            long fromMillis =
                    entry.createdAtMillis() == entry.updatedAtMillis() ? Long.MIN_VALUE : entry.updatedAtMillis();
            for (String consumer : entry.routing().consumers()) {
                byConsumer.computeIfAbsent(consumer, each -> new HashMap<>()).put(entry.id(), fromMillis);
            }
        }
    }
}
