package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.ServiceClock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the revisions of fences for people: a fence's list of them, and the fences as they had been saved by a time. */
public final class Revisions {
    /** @param isSettled whether every asset's visits follow it */
    public record Listed(StoredFence revision, boolean isVoid, boolean isSettled) {}

    private final Catalogues catalogues;
    private final Agenda agenda;
    private final ServiceClock clock;

    public Revisions(Catalogues catalogues, Agenda agenda, ServiceClock clock) {
        this.catalogues = catalogues;
        this.agenda = agenda;
        this.clock = clock;
    }

    /**
     * Newest first, of those with a number below {@code beforeNumber}.
     *
     * @throws Problem if the id has none at all
     */
    public Page<Listed> page(String owner, String fenceId, int beforeNumber, int limit) {
        return catalogues.withStore(owner, store -> {
            Slot latest = slotOf(owner, fenceId);
            Predicate<FenceEntry> isSettled = agenda.isSettled(owner);
            Iterator<StoredFence> revisions = newestFirst(store, fenceId, latest, clock.nowMillis());
            if (!revisions.hasNext()) {
                throw CatalogueRefusal.notFound(fenceId);
            }
            var voiding = new Voiding();
            List<Listed> listed = new ArrayList<>();
            long bytes = 0;
            while (revisions.hasNext() && listed.size() < limit && bytes <= Limits.PAGE_BYTES) {
                StoredFence revision = revisions.next();
                boolean isVoid = voiding.isVoid(revision.entry());
                if (revision.entry().revision().number() < beforeNumber) {
                    listed.add(new Listed(revision, isVoid, isSettled.test(revision.entry())));
                    bytes += revision.feature().length;
                }
            }
            return new Page<>(listed, revisions.hasNext() ? positionOf(listed.get(listed.size() - 1)) : null);
        });
    }

    /** @throws Problem if there is no such fence */
    public FenceEntry latest(String owner, String fenceId) {
        return catalogues.read(owner, catalogue -> catalogue.existing(fenceId)).entry();
    }

    /** Those that are kept, from a number on, oldest first. */
    public List<FenceEntry> from(String owner, String fenceId, int number) {
        return catalogues.withStore(owner, store -> {
            Slot latest = slotOf(owner, fenceId);
            if (latest != null && latest.entry().revision().number() == number) {
                return List.of(latest.entry());
            }
            Deque<FenceEntry> entries = new ArrayDeque<>();
            readBackTo(store, fenceId, latest, number, revision -> entries.addFirst(revision.entry()));
            return List.copyOf(entries);
        });
    }

    /** Empty if it is no longer kept. */
    public Optional<StoredFence> numbered(String owner, String fenceId, int number) {
        return catalogues.withStore(
                owner, store -> readBackTo(store, fenceId, slotOf(owner, fenceId), number, revision -> {}));
    }

    /** Passes on the revisions down to a number, and returns the one that has it. */
    private Optional<StoredFence> readBackTo(
            CatalogueStore store, String fenceId, @Nullable Slot latest, int number, Consumer<StoredFence> action) {
        Iterator<StoredFence> revisions = newestFirst(store, fenceId, latest, clock.nowMillis());
        while (revisions.hasNext()) {
            StoredFence revision = revisions.next();
            int found = revision.entry().revision().number();
            if (found < number) {
                break;
            }
            action.accept(revision);
            if (found == number) {
                return Optional.of(revision);
            }
        }
        return Optional.empty();
    }

    private @Nullable Slot slotOf(String owner, String fenceId) {
        return catalogues
                .read(
                        owner,
                        catalogue -> Optional.ofNullable(catalogue.contents().slot(fenceId)))
                .orElse(null);
    }

    public static String positionOf(Listed listed) {
        return Integer.toString(listed.revision.entry().revision().number());
    }

    /** In order of id. The search is not by distance. */
    public Page<FenceFinder.Found> asOf(String owner, long timeMillis, FenceSearch search, Paging paging) {
        return catalogues.withStore(owner, store -> {
            String after = requireNonNullElse(paging.after(), "");
            Predicate<FenceEntry> selects = FenceFinder.conditions(search);
            Predicate<FenceEntry> isWanted =
                    entry -> !entry.isDeleted() && entry.updatedAtMillis() <= timeMillis && selects.test(entry);
            NavigableMap<String, Optional<Slot>> candidates = new TreeMap<>();
            Runnable keepFirst = () -> {
                if (candidates.size() > paging.limit() + 1) {
                    candidates.pollLastEntry();
                }
            };
            List<Slot> present = catalogues.read(
                    owner, catalogue -> catalogue.contents().fencesAfter(after).toList());
            present.stream()
                    .filter(slot -> isWanted.test(slot.entry()))
                    .limit(paging.limit() + 1L)
                    .forEach(slot -> candidates.put(slot.id(), Optional.of(slot)));
            long stamp = Stamps.lastIn(timeMillis);
            RevisionArchive archive = store.archive();
            for (boolean areNamed : List.of(false, true)) {
                archive.forEach(archive.keys().inForceWithin(stamp, stamp, areNamed), former -> {
                    if (former.entry().id().compareTo(after) > 0 && isWanted.test(former.entry())) {
                        candidates.putIfAbsent(former.entry().id(), Optional.empty());
                        keepFirst.run();
                    }
                });
            }
            return pageOf(store, candidates, stamp, paging.limit());
        });
    }

    /** @param candidates each with its place in the catalogue, unless it has been replaced since */
    private Page<FenceFinder.Found> pageOf(
            CatalogueStore store, NavigableMap<String, Optional<Slot>> candidates, long stamp, int limit) {
        List<FenceFinder.Found> found = new ArrayList<>();
        List<Slot> unread = new ArrayList<>();
        long bytes = 0;
        String last = null;
        for (Map.Entry<String, Optional<Slot>> candidate : candidates.entrySet()) {
            if (found.size() + unread.size() == limit || bytes > Limits.PAGE_BYTES) {
                break;
            }
            last = candidate.getKey();
            Slot slot = candidate.getValue().orElse(null);
            StoredFence former = slot != null
                    ? null
                    : store.archive()
                            .of(last, stamp, clock.nowMillis())
                            .findFirst()
                            .orElse(null);
            if (slot != null) {
                unread.add(slot);
                bytes += slot.entry().featureBytes();
            } else if (former != null && !former.entry().isDeleted()) {
                found.add(new FenceFinder.Found(former, last, null));
                bytes += former.feature().length;
            }
        }
        store.withFeatures(unread)
                .forEach(fence ->
                        found.add(new FenceFinder.Found(fence, fence.entry().id(), null)));
        found.sort(Comparator.comparing(FenceFinder.Found::position));
        boolean hasMore = last != null && (candidates.size() > limit || !last.equals(candidates.lastKey()));
        return new Page<>(found, hasMore ? last : null);
    }

    /** @param latest the fence's or its tombstone's place in the catalogue, if it has one */
    static Iterator<StoredFence> newestFirst(
            CatalogueStore store, String fenceId, @Nullable Slot latest, long nowMillis) {
        boolean hasLatest = latest != null && latest.entry().isRevision();
        List<StoredFence> first = hasLatest ? store.withFeatures(List.of(requireNonNull(latest))) : List.of();
        long untilStamp = hasLatest ? first.get(0).entry().revision().stamp() - 1 : Long.MAX_VALUE;
        boolean isOnly = hasLatest && first.get(0).entry().revision().number() == 1;
        return Stream.concat(
                        first.stream(),
                        isOnly ? Stream.empty() : store.archive().of(fenceId, untilStamp, nowMillis))
                .iterator();
    }
}
