package dev.fenceline.local.embedded.workers;

import dev.fenceline.local.embedded.sqlite.SqliteLog;
import dev.fenceline.local.embedded.sqlite.SqliteLog.Chunk;
import dev.fenceline.local.embedded.workers.Backlog.Entry;
import dev.fenceline.local.embedded.workers.Backlog.Standing;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Gives a log's entries to a handler, each owner's in order, and the owners in turn. One owner's fault stops no other. */
final class LogConsumer implements Worker.Step {
    static final long PAUSE_AFTER_FAILURE_MILLIS = 1_000;

    interface Handler {
        /**
         * Returns how many entries, from the first, are done with. It gets the rest again, and all of them if it throws.
         *
         * @param units the size of the turn, by which it should bound what it does
         */
        int handle(List<Entry> entries, int units);
    }

    private static final class Owner {
        private final String name;
        private final Backlog backlog;
        private final TurnSize size = new TurnSize();
        private int maxEntries = Integer.MAX_VALUE;
        private long failedAtMillis;
        private volatile long failingSinceMillis = Long.MAX_VALUE;

        Owner(String name, Backlog backlog) {
            this.name = name;
            this.backlog = backlog;
        }
    }

    private final SqliteLog log;
    private final int bytesPerUnit;
    private final Handler handler;
    private final ServiceClock clock;
    private final Telemetry telemetry;
    private final Map<String, Owner> owners = new ConcurrentHashMap<>();
    private final Deque<Owner> turns = new ArrayDeque<>();
    private final Queue<Chunk> finished = new ConcurrentLinkedQueue<>();
    private volatile long seenThroughId;
    private long lookedAtMillis;

    LogConsumer(SqliteLog log, int bytesPerUnit, Handler handler, ServiceClock clock, Telemetry telemetry) {
        this.log = log;
        this.bytesPerUnit = bytesPerUnit;
        this.handler = handler;
        this.clock = clock;
        this.telemetry = telemetry;
    }

    /** Gives one owner a turn. */
    @Override
    public long run() {
        long nowMillis = clock.nowMillis();
        look(nowMillis);
        for (Owner owner : turns) {
            if (Math.abs(nowMillis - owner.failedAtMillis) >= PAUSE_AFTER_FAILURE_MILLIS) {
                serve(owner, nowMillis);
                return turns.isEmpty() ? Workers.OTHER_PROCESS_POLL_MILLIS : 0;
            }
            if (owner.name.equals(SqliteLog.MIXED_OWNERS)) {
                break;
            }
        }
        return Workers.OTHER_PROCESS_POLL_MILLIS;
    }

    @Override
    public long failingSinceMillis() {
        return owners.values().stream()
                .mapToLong(owner -> owner.failingSinceMillis)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    /** Thread-safe, as are the methods below. */
    Standing standingOf(String owner) {
        Owner known = owners.get(owner);
        return known == null ? Standing.EMPTY : known.backlog.standing();
    }

    Stream<Standing> standings() {
        return owners.values().stream().map(owner -> owner.backlog.standing());
    }

    /** Whether all of the owner's chunks up to an id are done with. */
    boolean hasPassed(String owner, long id) {
        return seenThroughId >= id && standingOf(owner).firstId() > id;
    }

    /** Deletes the chunks that are done with, once {@code makeDurable} has returned. After a crash, the rest come again. */
    synchronized void trim(Runnable makeDurable) {
        List<Chunk> chunks = new ArrayList<>(finished);
        makeDurable.run();
        log.drop(chunks);
        chunks.forEach(chunk -> finished.remove());
    }

    private void look(long nowMillis) {
        boolean mayHaveNews =
                turns.isEmpty() || Math.abs(nowMillis - lookedAtMillis) >= Workers.OTHER_PROCESS_POLL_MILLIS;
        while (mayHaveNews || log.lastAppendedId() > seenThroughId) {
            List<Chunk> chunks = log.after(seenThroughId);
            if (chunks.isEmpty()) {
                lookedAtMillis = nowMillis;
                return;
            }
            chunks.forEach(chunk -> add(chunk, nowMillis));
            mayHaveNews = seenThroughId != log.lastAppendedId();
        }
    }

    private void add(Chunk chunk, long nowMillis) {
        Owner owner = owners.computeIfAbsent(chunk.owner(), name -> new Owner(name, new Backlog(log)));
        if (owner.backlog.isEmpty()) {
            turns.add(owner);
        }
        owner.backlog.add(chunk, nowMillis);
        seenThroughId = chunk.id();
    }

    private void serve(Owner owner, long startMillis) {
        try {
            int units = owner.size.units(startMillis);
            List<Entry> entries = owner.backlog.first(units * bytesPerUnit, owner.maxEntries);
            int done = handler.handle(entries, units);
            long endMillis = clock.nowMillis();
            owner.backlog.remove(done, endMillis, finished::add);
            owner.size.ended(startMillis, endMillis, !owner.backlog.isEmpty());
            // Entries that the handler will not get to would only be decoded again and again.
            boolean isBounded = done < entries.size() || done == owner.maxEntries;
            owner.maxEntries = isBounded ? 2 * Math.max(done, units) : Integer.MAX_VALUE;
            owner.failingSinceMillis = Long.MAX_VALUE;
        } catch (RuntimeException | VirtualMachineError failure) {
            owner.size.failed();
            owner.failedAtMillis = clock.nowMillis();
            owner.failingSinceMillis = Math.min(owner.failingSinceMillis, startMillis);
            telemetry.warn("Work of the owner '" + owner.name + "' failed, and will be tried again.", failure);
        }
        if (owner.backlog.isEmpty()) {
            turns.remove(owner);
        } else if (!owner.name.equals(SqliteLog.MIXED_OWNERS)) {
            // Behind those who came during the turn.
            look(clock.nowMillis());
            turns.remove(owner);
            turns.add(owner);
        }
    }
}
