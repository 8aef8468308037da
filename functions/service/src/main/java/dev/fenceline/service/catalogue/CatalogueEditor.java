package dev.fenceline.service.catalogue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.Backend;
import dev.fenceline.service.codec.FenceEntry;
import dev.fenceline.service.codec.Segment;
import dev.fenceline.service.port.StoreUnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Saves and deletes fences. An edit is one new segment, published whole by one conditional write; a loser starts again. */
public final class CatalogueEditor {
    private static final int MAX_ATTEMPTS = 30;
    private static final int MAX_WAIT_MILLIS = 200;
    /** Beyond the asset TTL: the longest that a record can wait in the stream, and as much again. */
    private static final Duration TOMBSTONE_SLACK = Duration.ofDays(14);

    /** A fence as saved. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Saved(FenceDraft draft, byte[] feature) {}

    private final Backend backend;
    private final Catalogues catalogues;

    public CatalogueEditor(Backend backend, Catalogues catalogues) {
        this.backend = backend;
        this.catalogues = catalogues;
    }

    /**
     * Saves all or none. A fence that is already stored as given is left alone.
     *
     * @param drafts with distinct ids; asked again if another edit comes first
     */
    public List<Saved> save(String owner, Function<Catalogue, List<FenceDraft>> drafts) {
        return untilPublished(owner, catalogue -> {
            long nowMillis = backend.clock().nowMillis();
            List<Saved> saved = new ArrayList<>();
            List<CatalogueStore.Full> changes = new ArrayList<>();
            for (FenceDraft draft : drafts.apply(catalogue)) {
                FenceEntry before = catalogue.entry(draft.id());
                FenceEntry after = FenceEntry.saved(draft, before, catalogue.version() + 1, nowMillis);
                if (before != null && !before.isDeleted() && before.featureDigest() == after.featureDigest()) {
                    saved.add(new Saved(draft, stamped(owner, draft, before)));
                } else {
                    byte[] feature = stamped(owner, draft, after);
                    saved.add(new Saved(draft, feature));
                    changes.add(new CatalogueStore.Full(after.withFeatureBytes(feature.length), feature));
                }
            }
            requireRoom(catalogue, changes);
            return changes.isEmpty() || publish(catalogue, changes) ? Optional.of(saved) : Optional.empty();
        });
    }

    public void delete(String owner, String fenceId) {
        untilPublished(owner, catalogue -> {
            FenceEntry tombstone = catalogue
                    .existing(fenceId)
                    .entry()
                    .deleted(catalogue.version() + 1, backend.clock().nowMillis());
            return publish(catalogue, List.of(new CatalogueStore.Full(tombstone, new byte[0])))
                    ? Optional.of(tombstone)
                    : Optional.empty();
        });
    }

    private <T> T untilPublished(String owner, Function<Catalogue, Optional<T>> edit) {
        for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
            Optional<T> result = catalogues.read(owner, edit);
            if (result.isPresent()) {
                return result.get();
            }
            backend.clock().sleep(Math.round(backend.clock().jitter() * Math.min(20 * attempt, MAX_WAIT_MILLIS)));
        }
        throw new StoreUnavailableException("Too many fence edits at once.");
    }

    private boolean publish(Catalogue catalogue, List<CatalogueStore.Full> changes) {
        long forgetBeforeMillis = backend.clock().nowMillis()
                - backend.settings().assetTtl().plus(TOMBSTONE_SLACK).toMillis();
        var compaction = new Compaction(
                catalogue,
                changes.stream()
                        .mapToLong(change -> change.entry().weightBytes())
                        .sum(),
                forgetBeforeMillis);
        List<CatalogueStore.Full> content = new ArrayList<>(changes);
        content.addAll(compaction.survivors(
                changes.stream().map(change -> change.entry().id()).collect(Collectors.toSet())));
        CatalogueStore store = catalogue.store();
        Segment added = store.write(content);
        boolean won = store.publish(
                catalogue.version() + 1,
                Stream.concat(compaction.keptSegments().stream(), Stream.of(added))
                        .toList(),
                added);
        store.discard(won ? compaction.rewrittenSegments() : List.of(added));
        return won;
    }

    private static void requireRoom(Catalogue catalogue, List<CatalogueStore.Full> changes) {
        long fences = catalogue.fenceCount();
        long vertices = catalogue.vertexCount();
        long listEntries = catalogue.listEntries();
        for (CatalogueStore.Full change : changes) {
            FenceEntry before = catalogue.entry(change.entry().id());
            fences += before == null || before.isDeleted() ? 1 : 0;
            vertices += change.entry().vertexCount() - (before == null ? 0 : before.vertexCount());
            listEntries += change.entry().listEntries() - (before == null ? 0 : before.listEntries());
        }
        requireWithin(fences, Limits.OWNER_FENCES, "fences");
        requireWithin(vertices, Limits.OWNER_VERTICES, "vertices");
        requireWithin(listEntries, Limits.OWNER_LIST_ENTRIES, "entries in assets and consumers");
    }

    private static void requireWithin(long count, int limit, String unit) {
        if (count > limit) {
            throw Problem.tooLarge(
                    null,
                    String.format(
                            Locale.ROOT,
                            "This would make %,d %s, over the limit of %,d %s per owner. Nothing was saved.",
                            count,
                            unit,
                            limit,
                            unit));
        }
    }

    /** The Feature with the properties that the server adds. */
    private static byte[] stamped(String owner, FenceDraft draft, FenceEntry entry) {
        ObjectNode feature = Json.MAPPER.createObjectNode().setAll(draft.feature());
        ObjectNode properties = feature.putObject("properties");
        draft.feature().path("properties").forEachEntry(properties::set);
        properties
                .put("owner_id", owner)
                .put("created_at", Times.iso(entry.createdAtMillis()))
                .put("updated_at", Times.iso(entry.updatedAtMillis()));
        return Json.bytes(feature);
    }
}
