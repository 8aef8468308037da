package dev.fenceline.local.embedded.sqlite;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Overwrites what {@code secure_delete} misses. When SQLite rearranges a page, it can leave old copies of rows in the
 * unallocated gap between the page's cell pointers and its cells, where a later delete does not reach them. SQLite
 * never reads that gap, so zeros there change nothing for it, even if a crash tears the write. The layout is that of
 * "B-tree Pages" in https://sqlite.org/fileformat2.html. For one thread at a time.
 */
final class UnusedSpace {
    private static final int PAGES_PER_READ = 256;

    /** Writes wait while so many are overwritten. */
    private static final int PAGES_PER_PAUSE = 4_000;

    private static final int INTERIOR_INDEX = 2;
    private static final int INTERIOR_TABLE = 5;
    private static final int LEAF_INDEX = 10;
    private static final int LEAF_TABLE = 13;
    private static final int LARGEST_PAGE_BYTES = 65_536;
    private static final byte[] ZEROS = new byte[LARGEST_PAGE_BYTES];

    private record Gap(int fromByte, int toByte) {}

    /** @param lowestSureType a page of another kind may begin with a byte below this, as part of a page number */
    private record Layout(int pageBytes, long pages, long lowestSureType) {
        static Layout of(Sql sql) throws SQLException {
            long pages = sql.number("PRAGMA page_count");
            boolean hasPointerMaps = sql.number("PRAGMA auto_vacuum") != 0;
            return new Layout(
                    (int) sql.number("PRAGMA page_size"),
                    pages,
                    Math.max((pages >> 24) + 1, hasPointerMaps ? LEAF_INDEX : 0));
        }
    }

    private final Database database;

    UnusedSpace(Database database) {
        this.database = database;
    }

    /** Reads the whole file, and empties the write-ahead log. Returns false if another process was in the way. */
    boolean overwrite() throws IOException {
        if (!database.whileFileIsStill(sql -> {})) {
            return false;
        }
        Layout layout = database.read(Layout::of);
        byte[] bytes = new byte[PAGES_PER_READ * layout.pageBytes];
        List<Long> offsets = new ArrayList<>();
        long endOffset = Math.min(file().length(), layout.pages * layout.pageBytes);
        // The first page holds only the schema.
        for (long offset = layout.pageBytes; offset < endOffset; offset += bytes.length) {
            int length = (int) Math.min(bytes.length, endOffset - offset);
            read(offset, bytes, length);
            for (int start = 0; start + layout.pageBytes <= length; start += layout.pageBytes) {
                if (usedGap(bytes, start, layout) != null) {
                    offsets.add(offset + start);
                }
            }
            if (offsets.size() >= PAGES_PER_PAUSE && !overwriteAndClear(offsets)) {
                return false;
            }
        }
        boolean done = overwriteAndClear(offsets);
        database.file().sync();
        return done;
    }

    /** Reads each page again, since it may have changed since it was found. */
    private boolean overwriteAndClear(List<Long> offsets) {
        boolean done = database.whileFileIsStill(sql -> {
            Layout layout = Layout.of(sql);
            byte[] page = new byte[layout.pageBytes];
            for (long offset : offsets) {
                read(offset, page, page.length);
                Gap gap = usedGap(page, 0, layout);
                if (gap != null) {
                    file().seek(offset + gap.fromByte);
                    file().write(ZEROS, 0, gap.toByte - gap.fromByte);
                }
            }
        });
        offsets.clear();
        return done;
    }

    /** Null unless it is a page of a tree, with a gap that holds more than zeros. */
    private static @Nullable Gap usedGap(byte[] bytes, int start, Layout layout) {
        int type = bytes[start];
        boolean isLeaf = type == LEAF_INDEX || type == LEAF_TABLE;
        if (type < layout.lowestSureType || !(isLeaf || type == INTERIOR_INDEX || type == INTERIOR_TABLE)) {
            return null;
        }
        ByteBuffer header = ByteBuffer.wrap(bytes);
        int cells = header.getChar(start + 3);
        int firstCellByte = header.getChar(start + 5);
        int from = (isLeaf ? 8 : 12) + 2 * cells;
        int to = firstCellByte == 0 ? LARGEST_PAGE_BYTES : firstCellByte;
        return from < to && to <= layout.pageBytes && !Arrays.equals(bytes, start + from, start + to, ZEROS, from, to)
                ? new Gap(from, to)
                : null;
    }

    private void read(long offset, byte[] into, int length) throws IOException {
        file().seek(offset);
        file().readFully(into, 0, length);
    }

    private RandomAccessFile file() throws IOException {
        return database.file().open();
    }
}
