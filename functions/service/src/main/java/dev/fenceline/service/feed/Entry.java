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
    /** Tells it from what stands in its place after a backup was restored. Cursors hold it, so it must not change. */
    long check() {
        return (31L * event.idStart().hashCode() + publishedAtMillis) & 0xfffffff;
    }

    void write(Packer out) {
        event.write(out);
        out.signed(publishedAtMillis - event.timeMillis());
        out.signed(expiresAtMillis - publishedAtMillis);
    }

    static Entry read(Unpacker in) {
        EventAddress event = EventAddress.read(in);
        long publishedAtMillis = event.timeMillis() + in.signed();
        return new Entry(event, publishedAtMillis, publishedAtMillis + in.signed());
    }
}
