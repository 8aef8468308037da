package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/**
 * The slowest disk that keeps its promise: a commit is safe only once somebody has waited for it, or SQLite has made a
 * checkpoint. The files are real, and a power cut takes frames off the end of the write-ahead log. The layouts are
 * those of https://sqlite.org/walformat.html.
 */
public final class SimulatedDisk implements AutoCloseable {
    private static final int LOG_HEADER_BYTES = 32;
    private static final int FRAME_HEADER_BYTES = 24;

    /** What happens while somebody waits for the disk. Either method may throw. */
    public interface Waits {
        /** Returns false to have the wait skipped. */
        boolean begins();

        void ended();
    }

    /** @param salt changes whenever the log starts anew, by when all that it held is safe */
    private record Position(long salt, int frames) {
        int framesOf(Position log) {
            return salt == log.salt ? frames : 0;
        }
    }

    /** From SQLite's index of the log. */
    private record Index(Position end, int pageBytes, int checkpointedFrames) {}

    private final Path folder;
    private final Waits waits;
    private int starts;
    private SqliteStore store;
    private FileChannel indexFile;
    private Position safe = new Position(0, 0);
    private volatile Position lastSynced = safe;

    public SimulatedDisk(Path folder, Waits waits) {
        this.folder = folder;
        this.waits = waits;
    }

    /** Opens what the last stop has left. */
    public SqliteStore open(Telemetry telemetry, ServiceClock clock, Settings settings) {
        store = new SqliteStore(file(starts, ""), telemetry, clock, settings, real -> new DiskSync.Disk() {
            @Override
            public void sync() {
                lastSynced = index().end;
            }

            @Override
            public Runnable watch(Runnable wait) {
                Position marked = index().end;
                return () -> await(marked, wait);
            }

            @Override
            public CompletableFuture<Void> watch(CompletableFuture<Void> onDisk) {
                awaitCommits();
                await(index().end, onDisk::join);
                return onDisk;
            }
        });
        return store;
    }

    /** Waits for the writes that nobody waits for, so that a seed always gives the same commits. */
    public void awaitCommits() {
        store.database().commit(sql -> 0);
    }

    /** Ends the process. What it has written stays, and is no safer than it was. */
    public void kill() {
        stopWith(read("-wal"));
    }

    /** Keeps what is safe, perhaps some of the later commits, and a torn one. Returns how many commits are lost. */
    public int cutPower(Random random) {
        Index index = index();
        byte[] log = read("-wal");
        int frameBytes = FRAME_HEADER_BYTES + index.pageBytes;
        List<Integer> ends = new ArrayList<>(List.of(Math.max(safe.framesOf(index.end), index.checkpointedFrames)));
        for (int frame = ends.get(0); frame < index.end.frames; frame++) {
            boolean endsCommit = ByteBuffer.wrap(log).getInt(LOG_HEADER_BYTES + frame * frameBytes + 4) != 0;
            if (endsCommit) {
                ends.add(frame + 1);
            }
        }
        int kept = random.nextInt(3) == 0 ? 0 : random.nextInt(ends.size());
        int lost = ends.size() - 1 - kept;
        int keptBytes = Math.min(log.length, LOG_HEADER_BYTES + ends.get(kept) * frameBytes);
        double share = random.nextDouble();
        int tornAt = keptBytes + (lost == 0 ? 0 : (int) (share * (ends.get(kept + 1) - ends.get(kept)) * frameBytes));
        if (random.nextBoolean() && lost > 0) {
            // The later pages reached the disk, but not this one.
            log[tornAt] ^= 1;
        } else {
            log = Arrays.copyOf(log, tornAt);
        }
        safe = new Position(index.end.salt, ends.get(kept));
        stopWith(log);
        return lost;
    }

    @Override
    public void close() {
        try {
            // SQLite then makes no checkpoint, whose syncs would take most of the time.
            Files.delete(file(starts, ""));
            store.close();
            if (indexFile != null) {
                indexFile.close();
                indexFile = null;
            }
            Files.deleteIfExists(file(starts, "-wal"));
            Files.deleteIfExists(file(starts, "-shm"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A sync counts as far as the mark, even if it came later and took more with it. */
    private void await(Position marked, Runnable wait) {
        if (waits.begins()) {
            wait.run();
            Position now = index().end;
            int frames = Math.min(marked.framesOf(now), lastSynced.framesOf(now));
            safe = new Position(now.salt, Math.max(frames, safe.framesOf(now)));
            waits.ended();
        }
    }

    /** Goes on in a copy, which closing the store cannot touch. */
    private void stopWith(byte[] log) {
        try {
            Files.copy(file(starts, ""), file(starts + 1, ""));
            Files.write(file(starts + 1, "-wal"), log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        close();
        starts++;
        lastSynced = safe;
    }

    private synchronized Index index() {
        try {
            if (indexFile == null) {
                indexFile = FileChannel.open(file(starts, "-shm"));
            }
            ByteBuffer header = ByteBuffer.allocate(100).order(ByteOrder.nativeOrder());
            indexFile.read(header, 0);
            return new Index(
                    new Position(header.getLong(32), header.getInt(16)), header.getChar(14), header.getInt(96));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] read(String suffix) {
        try {
            return Files.readAllBytes(file(starts, suffix));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path file(int start, String suffix) {
        return folder.resolve(start + ".db" + suffix);
    }
}
