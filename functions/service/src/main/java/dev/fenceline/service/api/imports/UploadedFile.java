package dev.fenceline.service.api.imports;

import dev.fenceline.formats.file.Source;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;

/** An upload's pieces as one stream, with only a few in memory at a time. */
final class UploadedFile implements Source {
    /** A zipped Shapefile is read at two places in turn. */
    private static final int HELD_PIECES = 4;

    private final String name;
    private final List<Upload.Piece> pieces;
    private final Function<Upload.Piece, byte[]> fetch;

    /** Strictly the last used, as reading moves on and never comes back to a piece that was popular. */
    private final Map<Upload.Piece, byte[]> held = new LinkedHashMap<>(HELD_PIECES, 1, true);

    UploadedFile(String name, List<Upload.Piece> pieces, Function<Upload.Piece, byte[]> fetch) {
        this.name = name;
        this.pieces = pieces;
        this.fetch = fetch;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public OptionalLong sizeBytes() {
        return OptionalLong.of(
                pieces.stream().mapToLong(Upload.Piece::sizeBytes).sum());
    }

    @Override
    public InputStream open() {
        return new InputStream() {
            private int index;
            private long offset;

            @Override
            public int read() {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] target, int start, int length) {
                if (length == 0 || !findPiece()) {
                    return length == 0 ? 0 : -1;
                }
                int count = (int) Math.min(length, pieces.get(index).sizeBytes() - offset);
                System.arraycopy(bytesOf(pieces.get(index)), (int) offset, target, start, count);
                offset += count;
                return count;
            }

            @Override
            public long skip(long count) {
                long skipped = count > 0 && findPiece()
                        ? Math.min(count, pieces.get(index).sizeBytes() - offset)
                        : 0;
                offset += skipped;
                return skipped;
            }

            /** False at the end. */
            private boolean findPiece() {
                while (index < pieces.size() && offset == pieces.get(index).sizeBytes()) {
                    index++;
                    offset = 0;
                }
                return index < pieces.size();
            }
        };
    }

    private byte[] bytesOf(Upload.Piece piece) {
        byte[] bytes = held.computeIfAbsent(piece, fetch);
        if (held.size() > HELD_PIECES) {
            held.remove(held.keySet().iterator().next());
        }
        return bytes;
    }
}
