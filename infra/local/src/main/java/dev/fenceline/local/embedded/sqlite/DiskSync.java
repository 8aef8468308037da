package dev.fenceline.local.embedded.sqlite;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Brings commits to disk on a thread of its own, as soon as anybody waits for that, and otherwise within a second. The log is read back
 * in order after a power cut, so what is lost then is always the last commits. Thread-safe.
 */
final class DiskSync implements AutoCloseable {
    interface Disk {
        /** Returns once all that was written before the call is on disk. */
        void sync() throws IOException;

        /** Is given each wait for the disk as it is marked, so that a simulation can lose all that nobody waited for. */
        default Runnable watch(Runnable wait) {
            return wait;
        }

        /** The same, for one who goes on when the sync is complete, and holds no thread meanwhile. */
        default CompletableFuture<Void> watch(CompletableFuture<Void> onDisk) {
            return onDisk;
        }
    }

    private static final long LONGEST_WAIT_MILLIS = 1_000;

    private final Disk disk;
    private final Thread thread = new Thread(this::syncUntilClosed, "sqlite-sync");
    private CompletableFuture<Void> latest = CompletableFuture.completedFuture(null);
    private CompletableFuture<Void> next = new CompletableFuture<>();
    private boolean isCommitting;
    private boolean hasNews;
    private boolean isAwaited;
    private boolean isClosed;

    DiskSync(Disk disk) {
        this.disk = disk;
        thread.setDaemon(true);
        thread.start();
    }

    /** Readers can see a commit before it returns, so it counts from before it begins. */
    synchronized void commitBegins() {
        isCommitting = true;
    }

    /** Call also if it failed. */
    synchronized void commitEnded() {
        isCommitting = false;
        hasNews = true;
    }

    /** Completes once every commit that anybody can have seen by now is on disk. */
    synchronized CompletableFuture<Void> whenOnDisk() {
        hasNews |= isCommitting;
        if (!hasNews) {
            return latest;
        }
        if (!isAwaited) {
            isAwaited = true;
            notifyAll();
        }
        return next;
    }

    /** After a failure the system may have dropped the unwritten pages, so no later success can be believed. */
    private void syncUntilClosed() {
        Exception failure = null;
        for (CompletableFuture<Void> due = awaitNews(); due != null; due = awaitNews()) {
            try {
                disk.sync();
            } catch (IOException | RuntimeException e) {
                failure = e;
            }
            if (failure == null) {
                due.complete(null);
            } else {
                due.completeExceptionally(
                        new IOException("The disk failed to store a write. Restart once it is mended.", failure));
            }
        }
    }

    /** Null once it is closed, and all is on disk. */
    private synchronized @Nullable CompletableFuture<Void> awaitNews() {
        for (boolean hasWaited = false; !isClosed && !isAwaited && !(hasWaited && hasNews); hasWaited = true) {
            try {
                wait(LONGEST_WAIT_MILLIS);
            } catch (InterruptedException e) {
                throw new IllegalStateException("The syncing thread was interrupted.", e);
            }
        }
        if (!hasNews) {
            return null;
        }
        hasNews = false;
        isAwaited = false;
        latest = next;
        next = new CompletableFuture<>();
        return latest;
    }

    /** Call after the last commit. */
    @Override
    public void close() {
        synchronized (this) {
            isClosed = true;
            notifyAll();
        }
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
