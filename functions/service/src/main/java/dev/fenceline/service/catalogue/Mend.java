package dev.fenceline.service.catalogue;

import dev.fenceline.engine.geometry.Antimeridian;
import dev.fenceline.engine.index.FenceTree;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.codec.Binary;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/**
 * What one backdated edit or restore changed of the past, for an asset to tell whether its track must be judged again.
 *
 * @param fromMillis the earliest {@code effective_from} that it brought or undid, or {@link Revision#NOT_BACKDATED}
 * @param undoneFromStamp the earliest edit that it undid or brought back, or {@link Long#MAX_VALUE}
 * @param reach boxes that hold every shape concerned
 * @param assets the only ones that are concerned, or null
 */
public record Mend(
        long stamp,
        long fromMillis,
        long undoneFromStamp,
        List<Envelope> reach,
        @Nullable Set<String> assets) {
    private static final Envelope WORLD = new Envelope(-180, 180, -90, 90);
    private static final int MAX_BOXES = 32;
    private static final int MAX_ASSETS = 100;
    private static final long BYTES_PER_PART = 80;

    /** Empty if the edit leaves the past alone. */
    static Optional<Mend> of(Edit edit) {
        List<Edit.Change> changes = edit.changes().stream()
                .filter(change -> change.after().entry().revision().mendsThePast())
                .toList();
        if (changes.isEmpty()) {
            return Optional.empty();
        }
        List<Revision> undone = changes.stream()
                .flatMap(change -> change.undone().stream())
                .map(FenceEntry::revision)
                .toList();
        long fromMillis = Stream.concat(
                        undone.stream(),
                        changes.stream()
                                .map(change -> change.after().entry().revision())
                                .filter(each -> each.kind() != Revision.Kind.RESTORE))
                .mapToLong(Revision::effectiveFromMillis)
                .reduce(Revision.NOT_BACKDATED, Math::min);
        long undoneFromStamp = undone.stream().mapToLong(Revision::stamp).reduce(Long.MAX_VALUE, Math::min);
        if (changes.stream().anyMatch(Mend::overridesUnreadRevisions)) {
            return Optional.of(new Mend(edit.stamp(), fromMillis, undoneFromStamp, List.of(WORLD), null));
        }
        List<FenceEntry> concerned = changes.stream()
                .flatMap(change -> Stream.of(
                        Stream.ofNullable(change.before()),
                        Stream.of(change.after().entry()),
                        change.undone().stream(),
                        change.prolonged().stream()))
                .flatMap(entries -> entries)
                .filter(FenceEntry::active)
                .toList();
        return Optional.of(
                new Mend(edit.stamp(), fromMillis, undoneFromStamp, reachOf(concerned), assetsOf(concerned)));
    }

    /** @param area holds all of the asset's track */
    public boolean concerns(String assetId, Envelope area) {
        return (assets == null || assets.contains(assetId))
                && reach.stream().anyMatch(box -> Antimeridian.meet(box, area));
    }

    /** An estimate. */
    long memoryBytes() {
        return BYTES_PER_PART * (1 + reach.size() + (assets == null ? 0 : assets.size()));
    }

    /** Whether shapes other than the one that it replaces were in force in the time that it changes. */
    private static boolean overridesUnreadRevisions(Edit.Change change) {
        Revision after = change.after().entry().revision();
        FenceEntry before = change.before();
        if (after.kind() == Revision.Kind.RESTORE) {
            return change.undone().stream().anyMatch(entry -> entry.revision().isBackdated());
        }
        if (before == null) {
            return after.number() > 1;
        }
        boolean hasEarlier = before.revision().number() > 1 || !before.canBeUndone();
        return hasEarlier && before.updatedAtMillis() >= after.effectiveFromMillis();
    }

    private static List<Envelope> reachOf(List<FenceEntry> entries) {
        List<Envelope> boxes = entries.stream()
                .map(entry -> FenceTree.reach(entry.toFence()))
                .distinct()
                .toList();
        if (boxes.size() <= MAX_BOXES) {
            return boxes;
        }
        var all = new Envelope();
        boxes.forEach(all::expandToInclude);
        return List.of(all);
    }

    private static @Nullable Set<String> assetsOf(List<FenceEntry> entries) {
        Set<String> assets = new HashSet<>();
        for (FenceEntry entry : entries) {
            Set<String> named = entry.rules().assets();
            if (named == null || entry.rules().assetTags() != null || assets.size() + named.size() > MAX_ASSETS) {
                return null;
            }
            assets.addAll(named);
        }
        return assets;
    }

    byte[] toBytes() {
        return Binary.encode(out -> {
            out.count(stamp);
            out.signed(fromMillis);
            out.count(undoneFromStamp);
            out.list(
                    reach,
                    (to, box) -> DoubleStream.of(box.getMinX(), box.getMaxX(), box.getMinY(), box.getMaxY())
                            .forEach(to::number));
            out.optional(assets, Packer::texts);
        });
    }

    static Mend fromBytes(byte[] bytes) {
        return Binary.decode(
                "a mend of the past",
                bytes,
                in -> new Mend(
                        in.count(),
                        in.signed(),
                        in.count(),
                        in.list(from -> new Envelope(from.number(), from.number(), from.number(), from.number())),
                        in.optional(Unpacker::texts)));
    }
}
