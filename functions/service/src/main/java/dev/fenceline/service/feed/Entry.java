package dev.fenceline.service.feed;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.history.EventAddress;

/**
 * An event in a feed. It names no asset, fence or place, so an erasure need only delete what it points to.
 *
 * @param expiresAtMillis when the event leaves the history
 */
record Entry(EventAddress event, long publishedAtMillis, long expiresAtMillis) {
    /** What the first of a page is written against. */
    static final Entry ZERO = new Entry(new EventAddress(0, 0, 0, ""), 0, 0);

    /** Tells it from what stands in its place after a backup was restored. Cursors hold it, so it must not change. */
    long check() {
        return (31L * event.idStart().hashCode() + publishedAtMillis) & 0xfffffff;
    }

    /** As it differs from the entry before it, which is by little. */
    void write(Packer out, Entry before) {
        event.write(out, before.event.timeMillis());
        out.signed(publishedAtMillis - before.publishedAtMillis);
        out.signed(expiresAtMillis - before.expiresAtMillis);
    }

    static Entry read(Unpacker in, Entry before) {
        return new Entry(
                EventAddress.read(in, before.event.timeMillis()),
                before.publishedAtMillis + in.signed(),
                before.expiresAtMillis + in.signed());
    }
}
