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
import dev.fenceline.service.codec.StoredJson;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One attempt at an edit. It copies what it needs from the catalogue, and so works out its changes without the lock. */
final class Edit {
    /**
     * @param before null, or a tombstone, for a new fence
     * @param undone for a restore, the revisions that it makes void or brings back
     * @param prolonged for a restore, the revisions that are in force in place of void ones
     */
    record Change(
            @Nullable FenceEntry before, StoredFence after, List<FenceEntry> undone, List<FenceEntry> prolonged) {}

    private final String owner;
    private final long version;
    private final Head head;
    private final EditTerms terms;
    private final long stamp;
    private final long nowMillis;
    private final Map<String, Slot> slots = new HashMap<>();
    private final Map<String, Change> changes = new LinkedHashMap<>();
    private Map<String, Revision> droppedDeletions = Map.of();
    private Totals totals;

    /** @param fenceIds all that it may change, each at most once */
    Edit(String owner, Catalogue catalogue, List<String> fenceIds, EditTerms terms, long clockMillis) {
        this.owner = owner;
        this.version = catalogue.version() + 1;
        this.head = catalogue.head();
        this.terms = terms;
        this.stamp = Math.max(Stamps.firstIn(clockMillis), head.stamp() + 1);
        this.nowMillis = Stamps.millisOf(stamp);
        this.totals = catalogue.contents().totals();
        for (String id : fenceIds) {
            Slot slot = catalogue.contents().slot(id);
            if (slot != null) {
                slots.put(id, slot);
            }
        }
    }

    /** Has the revisions of a fence whose tombstone was dropped go on from its last number. */
    void continueNumbers(List<String> fenceIds, RevisionArchive archive) {
        if (head.hasDroppedTombstones()) {
            droppedDeletions = archive.lastDeletions(
                    fenceIds.stream().filter(id -> !slots.containsKey(id)).toList());
        }
    }

    /** Where the revisions lie that it replaces. */
    List<Slot> replaced() {
        return changes.keySet().stream()
                .flatMap(id -> Stream.ofNullable(slots.get(id)))
                .filter(slot -> slot.entry().isRevision())
                .toList();
    }

    /** A fence's or a tombstone's. */
    @Nullable
    Slot slot(String fenceId) {
        return slots.get(fenceId);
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

    /** A fence that is already stored as given, and from no later a time, is left alone. */
    Saved save(FenceDraft draft) {
        FenceEntry current = current(draft.id());
        long digest = ByteBuffer.wrap(Ids.sha256(Json.bytes(draft.feature()))).getLong();
        if (current != null
                && current.featureDigest() == digest
                && isInEffect(draft, current)
                && (!terms.isBackdated() || current.revision().effectiveFromMillis() <= terms.effectiveFromMillis())) {
            byte[] feature = stamped(draft.feature(), current.createdAtMillis(), current.updatedAtMillis());
            return new Saved(draft, Saved.Outcome.UNCHANGED, new StoredFence(current, feature), warnings(draft));
        }
        StoredFence stored = revised(draft, digest);
        add(stored, List.of(), List.of());
        return new Saved(
                draft, current == null ? Saved.Outcome.CREATED : Saved.Outcome.REPLACED, stored, warnings(draft));
    }

    void delete(String fenceId, Revision.Kind kind) {
        FenceEntry entry = existing(fenceId).entry();
        FenceEntry tombstone = entry.asTombstone(
                version, next(fenceId, entry.rules(), kind, terms.effectiveFromMillis(), Revision.VOIDS_NOTHING));
        add(new StoredFence(tombstone, new byte[0]), List.of(), List.of());
    }

    /** Saves a revision that is as the fence would have been. */
    void restore(Restoring.Plan plan) {
        StoredFence survivor = plan.survivor();
        String fenceId = plan.fenceId();
        long effectiveFromMillis = survivor == null
                ? Revision.NOT_BACKDATED
                : survivor.entry().revision().effectiveFromMillis();
        FenceEntry entry =
                survivor == null || survivor.entry().isDeleted() ? plan.undone().get(0) : survivor.entry();
        Revision revision = next(fenceId, entry.rules(), Revision.Kind.RESTORE, effectiveFromMillis, plan.toMillis());
        if (survivor == null || survivor.entry().isDeleted()) {
            add(new StoredFence(entry.asTombstone(version, revision), new byte[0]), plan.undone(), plan.prolonged());
            return;
        }
        byte[] feature =
                stamped(StoredJson.read(survivor.feature(), ObjectNode.class), entry.createdAtMillis(), nowMillis);
        FenceEntry restored = entry.restored(version, revision, historyAfter(fenceId, entry.rules()), feature.length);
        add(new StoredFence(restored, feature), plan.undone(), plan.prolonged());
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

    /** The head that it follows. */
    Head head() {
        return head;
    }

    long stamp() {
        return stamp;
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
        long createdAtMillis = before == null || before.isDeleted() ? nowMillis : before.createdAtMillis();
        byte[] feature = stamped(draft.feature(), createdAtMillis, nowMillis);
        var entry = new FenceEntry(
                draft.id(),
                draft.routing().name(),
                draft.active(),
                draft.routing(),
                rules,
                historyAfter(draft.id(), rules),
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
                feature.length,
                next(draft.id(), rules, Revision.Kind.ORDINARY, terms.effectiveFromMillis(), Revision.VOIDS_NOTHING));
        return new StoredFence(entry, feature);
    }

    private FenceHistory historyAfter(String fenceId, FenceRules rules) {
        FenceEntry before = entryOrTombstone(fenceId);
        FenceHistory history = before != null && before.active()
                ? before.history().after(new FenceHistory.Edit(version, nowMillis), before.rules(), rules)
                : FenceHistory.created(rules, nowMillis);
        return history.withInstants();
    }

    private Revision next(
            String fenceId, FenceRules rules, Revision.Kind kind, long effectiveFromMillis, long voidsFromMillis) {
        FenceEntry before = entryOrTombstone(fenceId);
        Revision last = before != null && before.isRevision() ? before.revision() : droppedDeletions.get(fenceId);
        boolean namesSameAssets = last == null
                || (before != null
                        && last.keepsItsAssets()
                        && Objects.equals(before.rules().assets(), rules.assets()));
        boolean isMend = kind == Revision.Kind.RESTORE || effectiveFromMillis != Revision.NOT_BACKDATED;
        return new Revision(
                last == null ? 1 : last.number() + 1,
                stamp,
                kind,
                terms.keyId(),
                namesSameAssets && ArchiveKeys.namedBy(rules) != null,
                last != null && (isMend || last.wasMended()),
                effectiveFromMillis,
                voidsFromMillis);
    }

    /** The Feature with the properties that the server adds. */
    private byte[] stamped(ObjectNode given, long createdAtMillis, long updatedAtMillis) {
        ObjectNode feature = Json.MAPPER.createObjectNode().setAll(given);
        ObjectNode properties = feature.putObject("properties");
        given.path("properties").forEachEntry(properties::set);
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

    private void add(StoredFence after, List<FenceEntry> undone, List<FenceEntry> prolonged) {
        FenceEntry before = entryOrTombstone(after.entry().id());
        changes.put(
                after.entry().id(),
                new Change(before != null && before.isRevision() ? before : null, after, undone, prolonged));
        totals = totals.replacing(before, after.entry());
    }

    private @Nullable FenceEntry entryOrTombstone(String fenceId) {
        Slot slot = slots.get(fenceId);
        return slot == null ? null : slot.entry();
    }
}
