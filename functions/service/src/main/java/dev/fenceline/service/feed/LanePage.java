package dev.fenceline.service.feed;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.Row;
import java.util.ArrayList;
import java.util.List;

/** Entries that follow each other in a lane. It is never empty. */
record LanePage(long number, List<Entry> entries) {
    /** A writer that lost a race may have read the page when it was shorter, so the longer form has the higher version. */
    Row sealed(Lane lane, long evictAtMillis) {
        return new Row(lane.pageKey(number), entries.size(), Binary.encode(this::write), evictAtMillis);
    }

    static LanePage of(Row sealed) {
        return Binary.decode("a page of the feed", sealed.value(), LanePage::read);
    }

    void write(Packer out) {
        out.count(number);
        out.count(entries.size());
        Entry before = Entry.ZERO;
        for (Entry entry : entries) {
            entry.write(out, before);
            before = entry;
        }
    }

    static LanePage read(Unpacker in) {
        long number = in.count();
        List<Entry> entries = new ArrayList<>();
        Entry before = Entry.ZERO;
        for (long left = in.count(); left > 0; left--) {
            before = Entry.read(in, before);
            entries.add(before);
        }
        return new LanePage(number, List.copyOf(entries));
    }
}
