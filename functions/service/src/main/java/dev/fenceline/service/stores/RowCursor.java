package dev.fenceline.service.stores;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Walks a range of rows of any length, reading more at a time as it goes on. */
public final class RowCursor implements Iterator<Row> {
    private static final int FIRST_READ_ROWS = 4;
    private static final int MAX_READ_ROWS = Limits.PAGE_ITEMS;

    private final RowStore rows;
    private final Deque<Row> ahead = new ArrayDeque<>();
    private @Nullable RowRange unread;
    private int readRows;

    public RowCursor(RowStore rows, RowRange range, int firstReadRows) {
        this.readRows = firstReadRows;
        this.rows = rows;
        this.unread = range;
    }

    /** Reads only as far as the stream is taken. */
    public static Stream<Row> stream(RowStore rows, RowRange range) {
        return stream(rows, range, FIRST_READ_ROWS);
    }

    public static Stream<Row> stream(RowStore rows, RowRange range, int firstReadRows) {
        return StreamSupport.stream(
                Spliterators.spliteratorUnknownSize(new RowCursor(rows, range, firstReadRows), Spliterator.ORDERED),
                false);
    }

    @Override
    public boolean hasNext() {
        if (ahead.isEmpty() && unread != null) {
            ahead.addAll(rows.range(unread, readRows));
            unread = ahead.size() < readRows
                    ? null
                    : unread.resumedAt(ahead.getLast().key().sort());
            readRows = Math.min(4 * readRows, MAX_READ_ROWS);
        }
        return !ahead.isEmpty();
    }

    @Override
    public Row next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return ahead.removeFirst();
    }

    /** The row that {@link #next} will give, or null at the end. */
    public @Nullable Row peek() {
        return hasNext() ? ahead.getFirst() : null;
    }
}
