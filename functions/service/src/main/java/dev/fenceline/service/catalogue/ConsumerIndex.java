package dev.fenceline.service.catalogue;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The ids of each consumer's fences, without tombstones. */
final class ConsumerIndex {
    private record Listing(String consumer, String fenceId) {}

    private final NavigableSet<Listing> listings =
            new TreeSet<>(Comparator.comparing(Listing::consumer).thenComparing(Listing::fenceId));

    /** In order. */
    Stream<String> idsAfter(String consumer, String fenceId) {
        var following = listings.tailSet(new Listing(consumer, fenceId), false).iterator();
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(following, Spliterator.ORDERED), false)
                .takeWhile(listing -> listing.consumer.equals(consumer))
                .map(Listing::fenceId);
    }

    void add(FenceEntry entry) {
        if (!entry.isDeleted()) {
            entry.routing().consumers().forEach(consumer -> listings.add(new Listing(consumer, entry.id())));
        }
    }

    void remove(FenceEntry entry) {
        entry.routing().consumers().forEach(consumer -> listings.remove(new Listing(consumer, entry.id())));
    }
}
