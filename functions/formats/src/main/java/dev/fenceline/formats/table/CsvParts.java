package dev.fenceline.formats.table;

import dev.fenceline.formats.file.AmbiguityException;
import dev.fenceline.formats.value.Futures;
import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Cuts a CSV file at line ends, and reads the parts on all cores. A cut within a quoted cell leaves the part before it
 * with an open quote, so that part fails, and the caller reads on from there by itself.
 */
final class CsvParts {
    /** Far more than the lines above a header. */
    static final int PART_BYTES = 512 * 1024;

    /** How far the committed parts reach. */
    record Position(long bytes, long lines) {}

    @FunctionalInterface
    interface RowReader {
        void read(byte[] part, long linesBefore, Consumer<Row> action) throws IOException;
    }

    private record Pending(CompletableFuture<Optional<Table.Part>> part, Position end) {}

    private final InputStream in;
    private byte[] remainder = {};
    private Position cut = new Position(0, 0);

    private CsvParts(InputStream in) {
        this.in = in;
    }

    static Position read(InputStream in, Supplier<Table.Part> parts, RowReader reader) throws IOException {
        int cores = Runtime.getRuntime().availableProcessors();
        ExecutorService threads = Executors.newFixedThreadPool(cores);
        try {
            var cutter = new CsvParts(in);
            Deque<Pending> pending = new ArrayDeque<>();
            Position committed = cutter.cut;
            while (true) {
                long linesBefore = cutter.cut.lines;
                byte[] bytes = cutter.next();
                if (bytes.length > 0) {
                    pending.add(new Pending(
                            CompletableFuture.supplyAsync(() -> readPart(bytes, linesBefore, parts, reader), threads),
                            cutter.cut));
                }
                while (pending.size() > (bytes.length > 0 ? 2 * cores : 0)) {
                    Pending first = pending.remove();
                    if (!Futures.join(first.part).map(Table.Part::commit).orElse(false)) {
                        return committed;
                    }
                    committed = first.end;
                }
                if (bytes.length == 0) {
                    return committed;
                }
            }
        } finally {
            threads.shutdownNow();
        }
    }

    /** Whole lines. Empty once less than a part is left, or a part holds no line feed. */
    private byte[] next() throws IOException {
        byte[] bytes = Arrays.copyOf(remainder, PART_BYTES);
        int wanted = PART_BYTES - remainder.length;
        int end = in.readNBytes(bytes, remainder.length, wanted) < wanted ? 0 : PART_BYTES;
        while (end > 0 && bytes[end - 1] != '\n') {
            end--;
        }
        remainder = Arrays.copyOfRange(bytes, end, PART_BYTES);
        cut = new Position(cut.bytes + end, cut.lines + countLines(bytes, end));
        return Arrays.copyOf(bytes, end);
    }

    private static int countLines(byte[] bytes, int end) {
        int lines = 0;
        for (int i = 0; i < end; i++) {
            if (bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n')) {
                lines++;
            }
        }
        return lines;
    }

    /** Empty if the part was refused. The caller then meets the same cause, with all that came before it in view. */
    private static Optional<Table.Part> readPart(
            byte[] bytes, long linesBefore, Supplier<Table.Part> parts, RowReader reader) {
        try {
            Table.Part part = parts.get();
            reader.read(bytes, linesBefore, part::add);
            return Optional.of(part);
        } catch (IOException | Problem | AmbiguityException e) {
            return Optional.empty();
        }
    }
}
