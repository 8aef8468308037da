package dev.fenceline.local.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;

/** The process's output or error stream, in UTF-8. */
final class StandardOutput extends PrintWriter {
    private static final int BUFFER_BYTES = 256 * 1024;

    private final FileOutputStream stream;

    StandardOutput(FileDescriptor descriptor) {
        this(new FileOutputStream(descriptor));
    }

    private StandardOutput(FileOutputStream stream) {
        super(new BufferedOutputStream(stream, BUFFER_BYTES), true, UTF_8);
        this.stream = stream;
    }

    /** Java tells a closed pipe from a full disk only in translated words. But a pipe has no position. */
    boolean isPipe() {
        try {
            stream.getChannel().position();
            return false;
        } catch (IOException e) {
            return true;
        }
    }
}
