package dev.fenceline.service.feed;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.port.UnreadableDataException;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * How far a reader has come. Readers store it, so it is a stored form.
 *
 * @param feed the {@linkplain FeedName#fingerprint fingerprint} of its feed
 * @param startedAtMillis when the reader first asked, with no cursor
 * @param validUntilMillis when the first event that it has not reached may expire
 * @param places one for each lane from which it has read
 */
record FeedCursor(long feed, long startedAtMillis, long validUntilMillis, List<Place> places) {
    /**
     * The last entry that was read from a lane.
     *
     * @param expiryHour that of the entry, in hours since the epoch
     */
    record Place(int lane, long page, int index, long check, long expiryHour) {
        static Place of(Lane lane, LanePage page, int index) {
            Entry entry = page.entries().get(index);
            return new Place(
                    lane.number(),
                    page.number(),
                    index,
                    entry.check(),
                    TimeUnit.MILLISECONDS.toHours(entry.expiresAtMillis()));
        }

        boolean isIn(LanePage found) {
            return found.number() == page
                    && index < found.entries().size()
                    && found.entries().get(index).check() == check;
        }

        boolean hasExpiredBy(long nowMillis) {
            return expiryHour < TimeUnit.MILLISECONDS.toHours(nowMillis);
        }

        private void write(Packer out) {
            out.count(lane);
            out.count(page);
            out.count(index);
            out.count(check);
            out.count(expiryHour);
        }

        private static Place read(Unpacker in) {
            return new Place(in.smallCount(), in.count(), in.smallCount(), in.count(), in.count());
        }
    }

    String toText() {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(Binary.encode(out -> {
            out.fixed(feed);
            out.count(startedAtMillis);
            out.count(validUntilMillis);
            out.list(places, (to, place) -> place.write(to));
        }));
    }

    /** @throws Problem unless it is a cursor of this feed */
    static FeedCursor parse(String text, FeedName name) {
        FeedCursor cursor;
        try {
            cursor = Binary.decode(
                    "a cursor",
                    Base64.getUrlDecoder().decode(text),
                    in -> new FeedCursor(in.fixed(), in.count(), in.count(), in.list(Place::read)));
        } catch (IllegalArgumentException | UnreadableDataException e) {
            throw new Problem(
                    FeedProblem.INVALID_CURSOR, "cursor", "cursor must be the 'next' of an earlier page of the feed.");
        }
        if (cursor.feed != name.fingerprint()) {
            throw new Problem(
                    FeedProblem.INVALID_CURSOR, "cursor", "This cursor is from another owner's or consumer's feed.");
        }
        return cursor;
    }
}
