package dev.fenceline.service.history;

import dev.fenceline.service.codec.Binary;
import java.util.ArrayList;
import java.util.List;

/**
 * Which of an asset's outboxes dispatch has recorded, by their stamps: all up to the latest, but for those in gaps.
 *
 * @param gaps oldest first
 */
public record Receipt(long latestMillis, List<Gap> gaps) {
    public static final Receipt NONE = new Receipt(0, List.of());

    /** The stamps after one, up to and including another. */
    public record Gap(long afterMillis, long untilMillis) {}

    public boolean has(long stampMillis) {
        return stampMillis <= latestMillis
                && gaps.stream().noneMatch(gap -> gap.afterMillis < stampMillis && stampMillis <= gap.untilMillis);
    }

    public boolean hasAllUntil(long stampMillis) {
        return stampMillis <= latestMillis && gaps.stream().allMatch(gap -> gap.afterMillis >= stampMillis);
    }

    /** The result is the same in any order, and for a repeat. */
    public Receipt with(Outbox.Stamp stamp) {
        List<Gap> left = new ArrayList<>();
        for (Gap gap : gaps) {
            left.add(new Gap(gap.afterMillis, Math.min(gap.untilMillis, stamp.previousMillis())));
            left.add(new Gap(Math.max(gap.afterMillis, stamp.millis()), gap.untilMillis));
        }
        left.add(new Gap(latestMillis, stamp.previousMillis()));
        left.removeIf(gap -> gap.afterMillis >= gap.untilMillis);
        return new Receipt(Math.max(latestMillis, stamp.millis()), left);
    }

    public Receipt withoutGapsUntil(long stampMillis) {
        return gaps.isEmpty()
                ? this
                : new Receipt(
                        latestMillis,
                        gaps.stream()
                                .filter(gap -> gap.untilMillis > stampMillis)
                                .toList());
    }

    public byte[] toBytes() {
        return Binary.encode(out -> {
            out.count(latestMillis);
            out.list(gaps, (to, gap) -> {
                to.count(gap.afterMillis);
                to.count(gap.untilMillis);
            });
        });
    }

    public static Receipt fromBytes(byte[] bytes) {
        return Binary.decode(
                "a receipt",
                bytes,
                in -> new Receipt(in.count(), in.list(from -> new Gap(from.count(), from.count()))));
    }
}
