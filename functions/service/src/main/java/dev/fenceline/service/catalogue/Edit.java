package dev.fenceline.service.catalogue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.FenceHistory;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceWarning;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Times;
import dev.fenceline.formats.value.Warning;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One attempt at an edit. It copies what it needs from the catalogue, and so works out its changes without the lock. */
final class Edit {
    /** By then, occupancy has long had every asset that entered before the deletion. */
    private static final long REVIEW_AFTER_MILLIS = Duration.ofDays(1).toMillis();

    /** @param before null, or a tombstone, for a new fence */
    record Change(@Nullable FenceEntry before, StoredFence after) {}

    private final String owner;
    private final long version;
    private final long nowMillis;
    private final Map<String, Slot> slots = new HashMap<>();
    private final Map<String, Change> changes = new LinkedHashMap<>();
    private Totals totals;

    /** @param fenceIds all that it may change, each at most once */
    Edit(String owner, Catalogue catalogue, List<String> fenceIds, long nowMillis) {
        this.owner = owner;
        this.version = catalogue.version() + 1;
        this.nowMillis = nowMillis;
        this.totals = catalogue.contents().totals();
        for (String id : fenceIds) {
            Slot slot = catalogue.contents().slot(id);
            if (slot != null) {
                slots.put(id, slot);
            }
        }
    }

    /** The fence as it was before this edit, or null if there was none. */
    @Nullable
    FenceEntry current(String fenceId) {
        FenceEntry entry = entryOrTombstone(fenceId);
        return entry == null || entry.isDeleted() ? null : entry;
    }

    Slot existing(String fenceId) {
        Slot slot = slots.get(fenceId);
        if (slot == null || slot.entry().isDeleted()) {
            throw CatalogueRefusal.notFound(fenceId);
        }
        return slot;
    }

    /** A fence that is already stored as given is left alone. */
    Saved save(FenceDraft draft) {
        FenceEntry current = current(draft.id());
        long digest = ByteBuffer.wrap(Ids.sha256(Json.bytes(draft.feature()))).getLong();
        if (current != null && current.featureDigest() == digest && isInEffect(draft, current)) {
            byte[] feature = stamped(draft, current.createdAtMillis(), current.updatedAtMillis());
            return new Saved(draft, Saved.Outcome.UNCHANGED, new StoredFence(current, feature), warnings(draft));
        }
        StoredFence stored = revised(draft, digest);
        add(stored);
        return new Saved(
                draft, current == null ? Saved.Outcome.CREATED : Saved.Outcome.REPLACED, stored, warnings(draft));
    }

    void delete(String fenceId) {
        addTombstone(existing(fenceId).entry().asTombstone(version, nowMillis, nowMillis + REVIEW_AFTER_MILLIS));
    }

    /** Ends the review of a tombstone. A vacant one is dropped when its segment is next rewritten. */
    void settle(FenceEntry tombstone, boolean isVacant) {
        addTombstone(tombstone.asTombstone(version, isVacant ? 0 : tombstone.updatedAtMillis(), FenceDraft.NEVER));
    }

    /** Whether a fence or tombstone is still as it was read. */
    boolean isUnchanged(FenceEntry read) {
        FenceEntry entry = entryOrTombstone(read.id());
        return entry != null && entry.version() == read.version();
    }

    String owner() {
        return owner;
    }

    /** The catalogue version that publishing it makes. */
    long version() {
        return version;
    }

    long nowMillis() {
        return nowMillis;
    }

    Totals totalsAfter() {
        return totals;
    }

    List<Change> changes() {
        return List.copyOf(changes.values());
    }

    boolean changes(String fenceId) {
        return changes.containsKey(fenceId);
    }

    long weightBytes() {
        return changes.values().stream()
                .mapToLong(change -> change.after.entry().weightBytes())
                .sum();
    }

    /** An equal Feature is not enough: an earlier release may have stored it without knowing one of its properties. */
    private static boolean isInEffect(FenceDraft draft, FenceEntry entry) {
        return draft.deleteAtMillis() == entry.deleteAtMillis()
                && draft.routing().name().equals(entry.name())
                && (!draft.active()
                        || (draft.rules().equals(entry.rules())
                                && draft.routing().equals(entry.routing())));
    }

    private StoredFence revised(FenceDraft draft, long digest) {
        FenceEntry before = entryOrTombstone(draft.id());
        FenceEntry lastActive = draft.active() ? null : before;
        FenceRules rules = lastActive == null ? draft.rules() : lastActive.rules();
        FenceHistory history = before != null && before.active()
                ? before.history().after(new FenceHistory.Edit(version, nowMillis), before.rules(), rules)
                : FenceHistory.created(rules, nowMillis);
        long createdAtMillis = before == null || before.isDeleted() ? nowMillis : before.createdAtMillis();
        byte[] feature = stamped(draft, createdAtMillis, nowMillis);
        var entry = new FenceEntry(
                draft.id(),
                draft.routing().name(),
                draft.active(),
                lastActive == null ? draft.routing() : lastActive.routing(),
                rules,
                history,
                draft.shape(),
                draft.vertexCount(),
                version,
                before != null && before.active() && draft.shape().equals(before.shape())
                        ? before.shapeVersion()
                        : version,
                createdAtMillis,
                nowMillis,
                draft.deleteAtMillis(),
                digest,
                feature.length);
        return new StoredFence(entry, feature);
    }

    /** The Feature with the properties that the server adds. */
    private byte[] stamped(FenceDraft draft, long createdAtMillis, long updatedAtMillis) {
        ObjectNode feature = Json.MAPPER.createObjectNode().setAll(draft.feature());
        ObjectNode properties = feature.putObject("properties");
        draft.feature().path("properties").forEachEntry(properties::set);
        properties
                .put("owner_id", owner)
                .put("created_at", Times.iso(createdAtMillis))
                .put("updated_at", Times.iso(updatedAtMillis));
        return Json.bytes(feature);
    }

    private List<Warning> warnings(FenceDraft draft) {
        List<Warning> warnings = new ArrayList<>(draft.warnings());
        if (draft.deleteAtMillis() <= nowMillis) {
            warnings.add(new Warning(
                    FenceWarning.DELETE_AT_PASSED, "delete_at has passed, so the fence is about to be deleted."));
        }
        return warnings;
    }

    private void addTombstone(FenceEntry tombstone) {
        add(new StoredFence(tombstone, new byte[0]));
    }

    private void add(StoredFence after) {
        FenceEntry before = entryOrTombstone(after.entry().id());
        changes.put(after.entry().id(), new Change(before, after));
        totals = totals.replacing(before, after.entry());
    }

    private @Nullable FenceEntry entryOrTombstone(String fenceId) {
        Slot slot = slots.get(fenceId);
        return slot == null ? null : slot.entry();
    }
}
