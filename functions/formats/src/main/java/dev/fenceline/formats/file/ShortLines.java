package dev.fenceline.formats.file;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Refuses a line that is too long, before a reader holds it. It must sit under a buffer, as it sees only arrays. */
public final class ShortLines extends FilterInputStream {
    private final int megabytes;
    private long lineBytes;

    public ShortLines(InputStream in, int megabytes) {
        super(in);
        this.megabytes = megabytes;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = in.read(buffer, offset, length);
        int lastStart = offset + Math.max(0, count);
        while (lastStart > offset && buffer[lastStart - 1] != '\n' && buffer[lastStart - 1] != '\r') {
            lastStart--;
        }
        lineBytes = (lastStart == offset ? lineBytes : 0) + offset + Math.max(0, count) - lastStart;
        FileLimits.requireAtMost(megabytes, lineBytes, "A line", "Each record needs a line of its own.");
        return count;
    }
}
