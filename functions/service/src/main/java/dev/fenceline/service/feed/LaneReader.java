package dev.fenceline.service.feed;

import dev.fenceline.service.feed.FeedCursor.Place;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.stores.RowCursor;
import org.jspecify.annotations.Nullable;

/** Walks one lane, up to the end that its head had when it was read. */
final class LaneReader {
    private static final int FIRST_READ_PAGES = 4;

    final Lane lane;
    private final Head head;
    private final RowCursor sealed;
    private LanePage page;
    private int index;

    /** @param after null for the oldest page that is left */
    LaneReader(RowStore rows, Lane lane, Head head, @Nullable Place after) {
        this.lane = lane;
        this.head = head;
        long fromPage = after == null ? head.firstPage() : after.page();
        sealed = new RowCursor(rows, lane.pages(fromPage, head.page().number()), FIRST_READ_PAGES);
        page = fromPage < head.page().number() ? nextPage() : head.page();
        index = after == null ? 0 : after.index() + 1;
    }

    /** The page in which it stands. */
    LanePage page() {
        return page;
    }

    boolean hasNext() {
        return index < page.entries().size() || page.number() < head.page().number();
    }

    /** The entry that {@link #advance} will pass. */
    Entry peek() {
        if (index >= page.entries().size()) {
            page = nextPage();
            index = 0;
        }
        return page.entries().get(index);
    }

    Place advance() {
        peek();
        return Place.of(lane, page, index++);
    }

    private LanePage nextPage() {
        return sealed.hasNext() ? LanePage.of(sealed.next()) : head.page();
    }
}
