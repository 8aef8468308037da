package dev.fenceline.formats.file;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;

/** Reports the total read so far. It must sit under a buffer, since it counts only reads of arrays. */
public final class CountingStream extends FilterInputStream {
    private final LongConsumer listener;
    private long total;

    public CountingStream(InputStream in, LongConsumer listener) {
        super(in);
        this.listener = listener;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = in.read(buffer, offset, length);
        total += Math.max(0, count);
        listener.accept(total);
        return count;
    }
}
