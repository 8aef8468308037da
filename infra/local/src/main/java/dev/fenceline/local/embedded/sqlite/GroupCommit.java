package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.formats.value.Faults;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The one writing connection. The writes that arrive during a commit share the next transaction, on a thread of its own. */
final class GroupCommit implements AutoCloseable {
    private record Job<T>(Sql.Work<T> work, CompletableFuture<T> result) {
        /** Returns what to do once the work has been committed. */
        Runnable run(Sql sql) throws SQLException {
            T value = work.run(sql);
            return () -> result.complete(value);
        }
    }

    private final Sql sql;
    private final WriteAheadLog log;
    private final DiskSync disk;
    private final ReentrantLock connection = new ReentrantLock(true);
    private final BlockingQueue<Job<?>> waiting = new LinkedBlockingQueue<>();
    private final Semaphore wakeUps = new Semaphore(0);
    private final Thread thread = new Thread(this::commitUntilClosed, "sqlite-writer");
    private boolean closed;

    GroupCommit(Sql sql, WriteAheadLog log, DiskSync disk) {
        this.disk = disk;
        this.sql = sql;
        this.log = log;
        thread.setDaemon(true);
        thread.start();
    }

    /** The future completes once the work is committed. Work may be run again after a rollback, so it must change only the database. */
    <T> CompletableFuture<T> submit(Sql.Work<T> work) {
        CompletableFuture<T> result = enqueue(work);
        wakeUps.release();
        return result;
    }

    /** As {@link #submit}, for a caller that will wait. If nobody is writing, it commits at once, which spares two switches of thread. */
    <T> CompletableFuture<T> commitOrSubmit(Sql.Work<T> work) {
        if (!connection.tryLock()) {
            return submit(work);
        }
        try {
            CompletableFuture<T> result = enqueue(work);
            commitWaiting();
            return result;
        } catch (RuntimeException | Error failure) {
            Faults.reportAsUncaught(failure);
            throw failure;
        } finally {
            connection.unlock();
        }
    }

    private synchronized <T> CompletableFuture<T> enqueue(Sql.Work<T> work) {
        if (closed) {
            return CompletableFuture.failedFuture(new SQLException("The database is closed."));
        }
        var job = new Job<>(work, new CompletableFuture<>());
        waiting.add(job);
        return job.result;
    }

    /** Lends the connection only if it is free. Returns null otherwise. */
    <T> @Nullable T ifIdle(Sql.Work<T> work) throws SQLException {
        if (connection.isLocked() || !connection.tryLock()) {
            return null;
        }
        try {
            return work.run(sql);
        } finally {
            connection.unlock();
        }
    }

    /** Lends the connection to the calling thread, outside a transaction. */
    <T> T betweenCommits(Sql.Work<T> work) throws SQLException {
        connection.lock();
        try {
            return work.run(sql);
        } finally {
            connection.unlock();
        }
    }

    private void commitUntilClosed() {
        try {
            while (true) {
                wakeUps.acquire();
                wakeUps.drainPermits();
                commitWaiting();
            }
        } catch (InterruptedException closing) {
            requireClosed(closing);
            commitWaiting();
        }
    }

    private synchronized void requireClosed(InterruptedException interrupt) {
        if (!closed) {
            throw new IllegalStateException("The writer was interrupted.", interrupt);
        }
    }

    /** A failure that no job is told of is fatal, since their callers would otherwise wait for ever. */
    private void commitWaiting() {
        connection.lock();
        try {
            if (!waiting.isEmpty()) {
                commitGroup();
                keepLogShort();
            }
        } finally {
            connection.unlock();
        }
    }

    private void keepLogShort() {
        try {
            log.afterCommit(sql);
        } catch (SQLException | RuntimeException | VirtualMachineError ignored) {
            // The log is tried again after the next commit, and a lasting fault will fail a write.
        }
    }

    private void commitGroup() {
        List<Job<?>> group = new ArrayList<>();
        waiting.drainTo(group);
        try {
            commit(group);
        } catch (SQLException | RuntimeException | Error groupFailure) {
            emptyWriteAheadLog(groupFailure);
            // One write's fault is not the others'. On a full disk, those that delete may still succeed.
            for (Job<?> job : group) {
                try {
                    commit(List.of(job));
                } catch (SQLException | RuntimeException | Error failure) {
                    job.result.completeExceptionally(failure);
                }
            }
        }
    }

    private void commit(List<Job<?>> group) throws SQLException {
        List<Runnable> completions = new ArrayList<>();
        try {
            sql.writing(writer -> {
                for (Job<?> job : group) {
                    completions.add(job.run(writer));
                }
                disk.commitBegins();
                return group.size();
            });
        } finally {
            disk.commitEnded();
        }
        completions.forEach(Runnable::run);
    }

    /** The log itself may be what filled the disk, before it grew to the size at which it starts anew. */
    private void emptyWriteAheadLog(Throwable cause) {
        try {
            log.restart(sql);
        } catch (SQLException | RuntimeException e) {
            cause.addSuppressed(e);
        }
    }

    /** A late reader may have borrowed it. */
    private void closeConnection() throws SQLException {
        connection.lock();
        try {
            log.close();
            sql.close();
        } finally {
            connection.unlock();
        }
    }

    /** Commits what has been submitted, and refuses more. */
    @Override
    public void close() throws SQLException {
        synchronized (this) {
            closed = true;
        }
        thread.interrupt();
        try {
            thread.join();
            disk.close();
            closeConnection();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
