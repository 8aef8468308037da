package dev.fenceline.engine;

import dev.fenceline.engine.geometry.StraightPath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The rules written plainly for one asset: no index, no limits, and the whole history of pings. It relies on the engine
 * only for the geometry that {@link GeometryModelTest} checks.
 */
final class SlowJudge {
    final List<Change> log = new ArrayList<>();
    final Map<String, Fence> live = new TreeMap<>();
    final Map<String, FenceRules> rules = new HashMap<>();

    private final long ttlMillis;
    private final Map<String, Long> insideSince = new TreeMap<>();
    private final Set<String> dwelled = new TreeSet<>();
    private final Map<String, Ping> pendingStart = new HashMap<>();
    private final Map<String, Reason> pendingReason = new HashMap<>();
    private final Map<String, Ping> lastCounted = new HashMap<>();
    private final Set<String> reshaped = new TreeSet<>();
    private final List<Ping> sinceFirstSeen = new ArrayList<>();
    private final List<Ping> ever = new ArrayList<>();
    private final Map<String, Integer> pingsBeforeShape = new HashMap<>();
    private long latestMillis;
    private long sequence;

    private record Timer(long millis, int rank, String id) {}

    SlowJudge(long ttlMillis) {
        this.ttlMillis = ttlMillis;
    }

    void put(Fence fence, boolean isReshaped) {
        live.put(fence.id(), fence);
        rules.put(fence.id(), fence.rules());
        if (isReshaped) {
            reshaped.add(fence.id());
            pingsBeforeShape.put(fence.id(), ever.size());
        }
    }

    List<Stay> stays() {
        return insideSince.entrySet().stream()
                .map(stay -> new Stay(stay.getKey(), stay.getValue()))
                .toList();
    }

    void ping(Ping ping) {
        if (ping.timeMillis() < latestMillis
                || ever.stream()
                        .anyMatch(old -> old.timeMillis() == ping.timeMillis()
                                && old.lon() == ping.lon()
                                && old.lat() == ping.lat())) {
            return;
        }
        advance(ping.timeMillis(), Long.MAX_VALUE);
        latestMillis = ping.timeMillis();
        Set<String> held = held();
        for (String id : held) {
            if (!applies(id)) {
                leave(id, Reason.FENCE_REMOVED, ping);
            } else if (counts(ping, id)) {
                lastCounted.put(id, ping);
                judgeHeld(id, ping, reason(id));
                if (insideSince.containsKey(id) && isConfirmed(id, ping)) {
                    leave(id, pendingReason.get(id), pendingStart.get(id));
                }
            }
        }
        List<String> counting = live.keySet().stream()
                .filter(id -> applies(id) && counts(ping, id))
                .toList();
        counting.stream()
                .filter(id -> !held.contains(id) && isCrossed(id, ping))
                .forEach(id -> emit(EventType.CROSS, reason(id), id, ping, 0, true));
        for (String id : counting) {
            double asked = rules.get(id).enterMarginMeters();
            if (!held().contains(id)
                    && depth(ping, id)
                            >= live.get(id)
                                    .shape()
                                    .shrunkEnterMarginMeters(asked)
                                    .orElse(asked)) {
                lastCounted.put(id, ping);
                start(id, ping, reason(id) == Reason.MOVED && !hasCounted(id) ? Reason.FIRST_SEEN : reason(id));
                if (rules.get(id).debounceMillis() == 0) {
                    enter(id);
                }
            } else if (!insideSince.containsKey(id) && isConfirmed(id, ping)) {
                enter(id);
            }
        }
        sinceFirstSeen.add(ping);
        ever.add(ping);
        reshaped.clear();
        advance(ping.timeMillis(), Long.MAX_VALUE);
    }

    void remove(long clockMillis) {
        advance(Math.max(clockMillis, latestMillis), Math.max(clockMillis, latestMillis));
    }

    void advance(long clockMillis, long removalMillis) {
        if (nextTimer(removalMillis).millis > clockMillis) {
            return;
        }
        long editsMillis = Math.max(latestMillis, nextTimer(removalMillis).millis);
        for (String id : held()) {
            Ping place = lastPlace(id, editsMillis);
            if (!applies(id)) {
                leave(id, Reason.FENCE_REMOVED, place);
            } else if ((reshaped.contains(id) || !lastCounted.get(id).equals(ever.get(ever.size() - 1)))
                    && counts(place, id)) {
                judgeHeld(id, place, Reason.FENCE_CHANGED);
            }
        }
        for (Timer timer = nextTimer(removalMillis); timer.millis <= clockMillis; timer = nextTimer(removalMillis)) {
            String id = timer.id;
            long millis = timer.millis;
            switch (timer.rank) {
                case 0 -> leave(id, pendingReason.get(id), pendingStart.get(id));
                case 1 -> enter(id);
                case 2 -> {
                    dwelled.add(id);
                    emit(EventType.DWELL, Reason.MOVED, id, lastPlace(id, millis), 0, true);
                }
                default -> {
                    held().forEach(each -> leave(each, Reason.EXPIRED, lastPlace(each, millis)));
                    sinceFirstSeen.clear();
                }
            }
        }
    }

    long nextDueMillis() {
        return nextTimer(Long.MAX_VALUE).millis;
    }

    private Timer nextTimer(long removalMillis) {
        List<Timer> timers = new ArrayList<>();
        timers.add(new Timer(
                sinceFirstSeen.isEmpty() ? Long.MAX_VALUE : Math.min(removalMillis, latestMillis + ttlMillis), 3, ""));
        for (String id : held()) {
            if (pendingStart.containsKey(id)) {
                long silentEnough = lastCounted.get(id).timeMillis()
                        + Math.max(300_000, rules.get(id).debounceMillis());
                timers.add(new Timer(
                        Math.max(silentEnough, pendingStart.get(id).timeMillis()),
                        insideSince.containsKey(id) ? 0 : 1,
                        id));
            } else if (rules.get(id).dwellMillis() > 0 && !dwelled.contains(id)) {
                timers.add(new Timer(insideSince.get(id) + rules.get(id).dwellMillis(), 2, id));
            }
        }
        timers.sort(Comparator.comparingLong(Timer::millis)
                .thenComparingInt(Timer::rank)
                .thenComparing(Timer::id));
        return timers.get(0);
    }

    private void judgeHeld(String id, Ping ping, Reason reason) {
        double depth = depth(ping, id);
        if (pendingStart.containsKey(id)) {
            if ((depth >= 0) == insideSince.containsKey(id)) {
                pendingStart.remove(id);
            }
        } else if (depth < -rules.get(id).exitMarginMeters() && depth < -ping.accuracyMeters()) {
            start(id, ping, reason);
            if (rules.get(id).debounceMillis() == 0) {
                leave(id, reason, ping);
            }
        }
    }

    private boolean isCrossed(String id, Ping ping) {
        Ping start = sinceFirstSeen.stream()
                .filter(old -> counts(old, id))
                .reduce((older, newer) -> newer)
                .orElse(null);
        return rules.get(id).detectCross()
                && start != null
                && ping.timeMillis() - start.timeMillis() <= 600_000
                && depth(start, id) < 0
                && depth(ping, id) < 0
                && new StraightPath(start, ping)
                        .reachesEnterMargin(live.get(id).shape(), rules.get(id).enterMarginMeters());
    }

    private boolean isConfirmed(String id, Ping ping) {
        return pendingStart.containsKey(id)
                && ping.timeMillis()
                        > pendingStart.get(id).timeMillis() + rules.get(id).debounceMillis();
    }

    private void start(String id, Ping ping, Reason reason) {
        pendingStart.put(id, ping);
        pendingReason.put(id, reason);
    }

    private void enter(String id) {
        Ping at = pendingStart.remove(id);
        insideSince.put(id, at.timeMillis());
        emit(EventType.ENTER, pendingReason.get(id), id, at, 0, rules.get(id).triggerOn() != TriggerOn.EXIT);
    }

    private void leave(String id, Reason reason, Ping at) {
        pendingStart.remove(id);
        dwelled.remove(id);
        Long since = insideSince.remove(id);
        if (since != null) {
            boolean hidden = rules.get(id).triggerOn() == TriggerOn.ENTER
                    || (reason == Reason.EXPIRED && rules.get(id).onExpiry() == OnExpiry.FORGET);
            emit(EventType.EXIT, reason, id, at, at.timeMillis() - since, !hidden);
        }
    }

    private void emit(EventType type, Reason reason, String id, Ping at, long stayMillis, boolean published) {
        sequence = published ? Math.max(sequence + 1, latestMillis) : sequence;
        log.add(new Change(
                type, reason, id, at.timeMillis(), at.lon(), at.lat(), stayMillis, published ? sequence : 0));
    }

    private Set<String> held() {
        Set<String> ids = new TreeSet<>(insideSince.keySet());
        ids.addAll(pendingStart.keySet());
        return ids;
    }

    private Ping lastPlace(String id, long millis) {
        Ping ping = lastCounted.get(id);
        return new Ping(ping.lon(), ping.lat(), millis, ping.accuracyMeters());
    }

    private Reason reason(String id) {
        Reason known = reshaped.contains(id) ? Reason.FENCE_CHANGED : Reason.MOVED;
        return sinceFirstSeen.isEmpty() ? Reason.FIRST_SEEN : known;
    }

    /** A good fix from before the fence's shape says nothing of it. */
    private boolean hasCounted(String id) {
        for (int i = sinceFirstSeen.size() - 1; i >= 0; i--) {
            Ping earlier = sinceFirstSeen.get(i);
            if (earlier.accuracyMeters() <= 100) {
                return ever.indexOf(earlier) >= pingsBeforeShape.get(id);
            }
            if (counts(earlier, id)) {
                return true;
            }
        }
        return false;
    }

    private boolean applies(String id) {
        return live.containsKey(id)
                && (rules.get(id).assets() == null || rules.get(id).assets().contains("van"));
    }

    private boolean counts(Ping ping, String id) {
        return ping.accuracyMeters() <= 100 || Math.abs(depth(ping, id)) >= ping.accuracyMeters();
    }

    private double depth(Ping ping, String id) {
        return live.get(id).shape().depthMeters(ping.lon(), ping.lat(), 5000);
    }
}
