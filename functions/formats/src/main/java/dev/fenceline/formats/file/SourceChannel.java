package dev.fenceline.formats.file;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.util.function.LongConsumer;

/** Random access to a source of known size, which a ZIP's directory needs. */
final class SourceChannel implements SeekableByteChannel {
    private final Source source;
    private final long sizeBytes;
    private InputStream in = InputStream.nullInputStream();
    private long streamPosition = Long.MAX_VALUE;
    private long position;
    private LongConsumer listener = bytes -> {};
    private long bytesRead;
    private boolean open = true;

    SourceChannel(Source source, long sizeBytes) {
        this.source = source;
        this.sizeBytes = sizeBytes;
    }

    /** @param listener told of the total read so far */
    void watch(LongConsumer listener) {
        this.listener = listener;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        if (position >= sizeBytes) {
            return -1;
        }
        if (position < streamPosition) {
            in.close();
            in = source.open();
            streamPosition = 0;
        }
        in.skipNBytes(position - streamPosition);
        byte[] bytes = in.readNBytes(target.remaining());
        target.put(bytes);
        position += bytes.length;
        streamPosition = position;
        bytesRead += bytes.length;
        listener.accept(bytesRead);
        return bytes.length == 0 && target.hasRemaining() ? -1 : bytes.length;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public SeekableByteChannel position(long newPosition) throws IOException {
        if (newPosition < 0) {
            throw new EOFException();
        }
        position = newPosition;
        return this;
    }

    @Override
    public long size() {
        return sizeBytes;
    }

    @Override
    public int write(ByteBuffer bytes) {
        throw new NonWritableChannelException();
    }

    @Override
    public SeekableByteChannel truncate(long size) {
        throw new NonWritableChannelException();
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() throws IOException {
        open = false;
        in.close();
    }
}
