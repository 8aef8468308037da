package dev.fenceline.local.embedded.sending;

import dev.fenceline.local.embedded.sending.Lane.Ready;
import dev.fenceline.local.embedded.sending.Settler.Settled;
import dev.fenceline.local.embedded.sqlite.SqliteQueue;
import dev.fenceline.local.embedded.sqlite.SqliteQueue.Queued;
import dev.fenceline.service.delivery.Delivery;
import dev.fenceline.service.delivery.SendResult;
import dev.fenceline.service.delivery.Sending;
import dev.fenceline.service.port.DeliveryQueue;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Reads each lane of the queue in order, and hands the first message of every group to the {@link Senders}. A message
 * stays in hand until the {@link Settler} is done with it, which keeps its group in order. One thread runs it.
 */
public final class SendScheduler {
    /** Another process, such as {@code redrive}, cannot say that it has queued something. */
    static final long SURVEY_MILLIS = 1_000;

    private static final long FORGET_IDLE_LANE_MILLIS = 3_600_000;
    private static final int MAX_READ_AT_ONCE = 512;

    /** A lane whose messages keep coming back, as when the store fails, is read no further. */
    private static final int MAX_POSTPONED_PER_LANE = 256;

    private record Postponed(Head head, long untilMillis) {}

    /** How far a lane has been read. */
    private static final class Cursor {
        private final Lane lane;
        private volatile boolean mayHaveMore;
        private long readThroughId;
        private long usedAtMillis;
        private int postponed;

        Cursor(Lane lane) {
            this.lane = lane;
        }
    }

    private final SqliteQueue queue;
    private final Function<List<String>, List<Sending>> preparer;
    private final ServiceClock clock;
    private final Senders senders;
    private final Settler settler;
    private final Queue<String> changedLanes = new ConcurrentLinkedQueue<>();
    private final Queue<Settled> settled = new ConcurrentLinkedQueue<>();
    private final Map<String, Cursor> cursors = new ConcurrentHashMap<>();
    private final Set<Cursor> unread = new LinkedHashSet<>();
    private final Map<String, Group> groups = new HashMap<>();
    private final Queue<Postponed> postponed = new PriorityQueue<>(Comparator.comparingLong(Postponed::untilMillis));

    /** Outlasts a run that fails, as when the disk does. */
    private final List<Head> unprepared = new ArrayList<>();

    private volatile Runnable listener = () -> {};
    private long surveyedAtMillis;

    /** The two functions are {@link Sender#prepare} and {@link Sender#record}. */
    public SendScheduler(
            SqliteQueue queue,
            Function<List<String>, List<Sending>> preparer,
            Function<List<Delivery>, List<SendResult>> recorder,
            Executor threads,
            ServiceClock clock,
            Telemetry telemetry) {
        this.queue = queue;
        this.preparer = preparer;
        this.clock = clock;
        settler = new Settler(queue, recorder, this::takeBack, clock);
        senders = new Senders(threads, settler::add, this::refill, clock, telemetry);
    }

    /** Needs a thread of its own, so that no send waits for its commits. */
    public Settler settler() {
        return settler;
    }

    /** Runs the listener whenever {@link #run} has something new to do. */
    public void onNews(Runnable listener) {
        this.listener = listener;
        queue.onEnqueue(name -> {
            changedLanes.add(name);
            listener.run();
        });
    }

    /** Returns how long to sleep, in milliseconds. */
    public long run() {
        // What a failed run has left goes first, so that failures cannot make it grow.
        handOver();
        long nowMillis = clock.nowMillis();
        if (Math.abs(nowMillis - surveyedAtMillis) >= SURVEY_MILLIS) {
            survey(nowMillis);
        }
        for (String name = changedLanes.poll(); name != null; name = changedLanes.poll()) {
            markUnread(name, nowMillis);
        }
        for (Settled next = settled.peek(); next != null; next = settled.peek()) {
            goOnAfter(next, nowMillis);
            settled.remove();
        }
        while (!postponed.isEmpty() && postponed.element().untilMillis <= nowMillis) {
            Head head = postponed.remove().head;
            cursorOf(head.lane().name()).postponed--;
            unprepared.add(head);
        }
        boolean mayReadMore = !settler.isBehind() && readLanes();
        handOver();
        long nextMillis = postponed.isEmpty() ? Long.MAX_VALUE : postponed.element().untilMillis;
        return mayReadMore ? 0 : Math.max(0, Math.min(nextMillis, surveyedAtMillis + SURVEY_MILLIS) - nowMillis);
    }

    /** Starts no more sends. Thread-safe. */
    public void stop() {
        senders.stop();
    }

    private void takeBack(List<Settled> results) {
        settled.addAll(results);
        listener.run();
    }

    private void refill(Lane lane) {
        if (cursorOf(lane.name()).mayHaveMore) {
            listener.run();
        }
    }

    /** Finds what was queued before the start, or by another process. */
    private void survey(long nowMillis) {
        queue.lanes().forEach(name -> markUnread(name, nowMillis));
        cursors.values()
                .removeIf(cursor -> !cursor.mayHaveMore
                        && cursor.postponed == 0
                        && surveyedAtMillis - cursor.usedAtMillis > FORGET_IDLE_LANE_MILLIS);
        surveyedAtMillis = nowMillis;
    }

    private void markUnread(String laneName, long nowMillis) {
        Cursor cursor = cursorOf(laneName);
        cursor.mayHaveMore = true;
        cursor.usedAtMillis = nowMillis;
        unread.add(cursor);
    }

    private void goOnAfter(Settled done, long nowMillis) {
        Head head = done.head();
        if (done.result().action() == SendResult.Action.RETRY) {
            postponed.add(new Postponed(head, nowMillis + done.result().delayMillis()));
            cursorOf(head.lane().name()).postponed++;
        } else {
            takeNextOf(head.group());
        }
    }

    private void takeNextOf(Group group) {
        Head next = group.takeNext(queue);
        if (next == null) {
            groups.remove(group.name());
        } else {
            unprepared.add(next);
        }
    }

    /**
     * Takes the lanes in turn, and returns whether to come back at once. Groups that go on do not count against the
     * limit, or their backlogs could keep every lane from being read.
     */
    private boolean readLanes() {
        int goingOn = unprepared.size();
        boolean hasMore = false;
        for (Cursor cursor : List.copyOf(unread)) {
            if (unprepared.size() - goingOn >= MAX_READ_AT_ONCE) {
                return true;
            }
            int wanted = cursor.postponed < MAX_POSTPONED_PER_LANE ? senders.wanted(cursor.lane) : 0;
            if (wanted > 0) {
                read(cursor, wanted);
                hasMore |= cursor.mayHaveMore;
            }
        }
        return hasMore;
    }

    private void read(Cursor cursor, int limit) {
        List<Queued> found = queue.after(cursor.lane.name(), cursor.readThroughId, limit);
        boolean isAnySentAwaited = false;
        Set<Group> begun = new HashSet<>();
        for (Queued message : found) {
            Group group = groups.get(message.group());
            if (group == null) {
                group = new Group(message.group());
                groups.put(message.group(), group);
                begun.add(group);
                unprepared.add(new Head(cursor.lane, group, message.id(), message.body()));
            } else {
                isAnySentAwaited |= !group.isAwaited() && !begun.contains(group);
                group.passOver(cursor.lane, message);
            }
            cursor.readThroughId = message.id();
        }
        if (isAnySentAwaited) {
            settler.lookAgain();
        }
        cursor.mayHaveMore = found.size() == limit;
        unread.remove(cursor);
        if (cursor.mayHaveMore) {
            unread.add(cursor);
        }
    }

    /** The look-ups are made while the disk syncs. */
    private void handOver() {
        if (unprepared.isEmpty()) {
            return;
        }
        Runnable awaitDisk = queue.markForDisk();
        List<Sending> sendings =
                preparer.apply(unprepared.stream().map(Head::body).toList());
        awaitDisk.run();
        List<Ready> ready = IntStream.range(0, unprepared.size())
                .mapToObj(i -> new Ready(unprepared.get(i), sendings.get(i)))
                .toList();
        unprepared.clear();
        senders.add(ready);
    }

    private Cursor cursorOf(String laneName) {
        return cursors.computeIfAbsent(laneName, name -> new Cursor(newLane(name)));
    }

    /** Retries yield while their subscription is busy with new deliveries, which may be of assets that are not failing. */
    private Lane newLane(String name) {
        if (!name.endsWith(DeliveryQueue.RETRY_LANE_SUFFIX)) {
            return new Lane(name, () -> false);
        }
        String newDeliveries = name.substring(0, name.length() - DeliveryQueue.RETRY_LANE_SUFFIX.length());
        return new Lane(name, () -> {
            Cursor other = cursors.get(newDeliveries);
            return other != null && other.lane.isBusy();
        });
    }
}
