package dev.fenceline.service.feed;

import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.Row;

/**
 * The end of a lane. An event is in the feed from the write that puts it here.
 *
 * @param firstPage the time at which the lane began. Its pages and versions count on from that, so a lane that begins
 *     again after its eviction repeats neither.
 */
record Head(long firstPage, LanePage page, long version, long evictAtMillis) {
    static Head of(Row row) {
        return Binary.decode(
                "the head of a feed",
                row.value(),
                in -> new Head(in.count(), LanePage.read(in), row.version(), row.evictAtMillis()));
    }

    Row toRow(Lane lane) {
        byte[] value = Binary.encode(out -> {
            out.count(firstPage);
            page.write(out);
        });
        return new Row(lane.headKey(), version, value, evictAtMillis);
    }
}
