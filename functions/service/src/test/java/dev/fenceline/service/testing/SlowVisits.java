package dev.fenceline.service.testing;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Schedule;
import dev.fenceline.formats.value.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.geographiclib.Geodesic;

/**
 * The rules written plainly for a whole track at once: first the believed fixes, then each fence's stays, then their
 * active parts. It shares only geometry with the engine. The track must end outside every fence, after all timers.
 */
public final class SlowVisits {
    private static final long MINUTE = 60_000;

    /** The believed fixes from a first sighting to an expiry. */
    private record Life(List<Ping> fixes, long expiryMillis) {}

    private record Span(long fromMillis, String beganBy, long untilMillis, String endedBy) {}

    /** As "fence arrival departure began_by ended_by". */
    public final List<String> visits = new ArrayList<>();

    /** As "type fence time". */
    public final List<String> alerts = new ArrayList<>();

    public final List<Ping> strays = new ArrayList<>();

    private final Set<Ping> straysInHindsight = new HashSet<>();
    private final long ttlMillis;

    public SlowVisits(List<Fence> fences, List<Ping> track, long ttlMillis) {
        this.ttlMillis = ttlMillis;
        for (Life life : lives(track)) {
            for (Fence fence : fences) {
                stays(life, fence).stream()
                        .flatMap(stay -> activeParts(stay, fence.rules().schedule()).stream())
                        .forEach(visit -> add(visit, fence, life));
            }
        }
    }

    private List<Life> lives(List<Ping> track) {
        List<Life> lives = new ArrayList<>();
        List<Ping> judged = new ArrayList<>();
        List<Ping> waiting = new ArrayList<>();
        long heardMillis = 0;
        strays.clear();
        for (Ping fix : track) {
            if (straysInHindsight.contains(fix)) {
                strays.add(fix);
                heardMillis = Math.max(heardMillis, fix.details().heardUntilMillis());
                continue;
            }
            if (!judged.isEmpty() && fix.timeMillis() >= heardMillis + ttlMillis) {
                lives.add(new Life(judged, heardMillis + ttlMillis));
                judged = new ArrayList<>();
                strays.addAll(waiting);
                waiting.clear();
            }
            int count = judged.size();
            boolean jumps = count > 1
                    && !isJump(judged.get(count - 2), judged.get(count - 1))
                    && isJump(judged.get(count - 1), fix);
            if (jumps && waiting.size() < 2) {
                waiting.add(fix);
            } else {
                boolean believesWaiting = !waiting.isEmpty()
                        && (jumps || meters(waiting.get(waiting.size() - 1), fix) < meters(judged.get(count - 1), fix));
                if (believesWaiting && meters(judged.get(count - 2), waiting.get(0)) <= 2000) {
                    straysInHindsight.add(judged.get(count - 1));
                    return lives(track);
                }
                (believesWaiting ? judged : strays).addAll(waiting);
                waiting.clear();
                judged.add(fix);
                heardMillis = Math.max(heardMillis, fix.timeMillis());
            }
            heardMillis = Math.max(heardMillis, fix.details().heardUntilMillis());
        }
        lives.add(new Life(judged, heardMillis + ttlMillis));
        return lives;
    }

    private static boolean isJump(Ping from, Ping to) {
        double meters = meters(from, to) - from.accuracyMeters() - to.accuracyMeters();
        return meters > 2000 && meters / (to.timeMillis() - from.timeMillis()) * 3600 > 1200;
    }

    private static List<Span> stays(Life life, Fence fence) {
        FenceRules rules = fence.rules();
        long silenceMillis = Math.max(300_000, rules.debounceMillis());
        List<Ping> counted =
                life.fixes.stream().filter(fix -> counts(fix, fence)).toList();
        List<Span> stays = new ArrayList<>();
        Integer entered = null;
        Integer pending = null;
        for (int i = 0; i < counted.size(); i++) {
            Ping fix = counted.get(i);
            double depth = depth(fix, fence);
            boolean isIn = entered != null;
            if (pending != null && (depth >= 0) == isIn) {
                pending = null;
            } else if (pending == null
                    && (isIn
                            ? depth < -rules.exitMarginMeters() && depth < -fix.accuracyMeters()
                            : depth >= rules.enterMarginMeters())) {
                pending = i;
            }
            long nextMillis = i + 1 < counted.size() ? counted.get(i + 1).timeMillis() : life.expiryMillis;
            boolean isConfirmed = pending != null
                    && (rules.debounceMillis() == 0
                            || fix.timeMillis() - counted.get(pending).timeMillis() > rules.debounceMillis()
                            || nextMillis - fix.timeMillis() >= silenceMillis);
            if (isConfirmed && isIn) {
                stays.add(new Span(
                        counted.get(entered).timeMillis(),
                        entered == 0 ? "first_seen" : "moved",
                        counted.get(pending).timeMillis(),
                        "moved"));
            }
            if (isConfirmed) {
                entered = isIn ? null : pending;
                pending = null;
            }
        }
        if (entered != null) {
            stays.add(new Span(
                    counted.get(entered).timeMillis(),
                    entered == 0 ? "first_seen" : "moved",
                    life.expiryMillis,
                    "expired"));
        }
        return stays;
    }

    /** Looks at every whole minute, on which all schedules here open and close. */
    private static List<Span> activeParts(Span stay, Schedule schedule) {
        List<Span> parts = new ArrayList<>();
        Long fromMillis = isActive(schedule, stay.fromMillis) ? stay.fromMillis : null;
        String beganBy = stay.beganBy;
        for (long millis = (stay.fromMillis / MINUTE + 1) * MINUTE;
                millis <= stay.untilMillis && !schedule.isAlways();
                millis += MINUTE) {
            if (fromMillis == null && isActive(schedule, millis)) {
                fromMillis = millis;
                beganBy = "schedule";
            } else if (fromMillis != null && !isActive(schedule, millis)) {
                parts.add(new Span(fromMillis, beganBy, millis, "schedule"));
                fromMillis = null;
            }
        }
        if (fromMillis != null) {
            parts.add(new Span(fromMillis, beganBy, stay.untilMillis, stay.endedBy));
        }
        return parts;
    }

    private static boolean isActive(Schedule schedule, long millis) {
        if (millis < schedule.fromMillis() || millis >= schedule.untilMillis() || schedule.hours() == null) {
            return millis >= schedule.fromMillis() && millis < schedule.untilMillis();
        }
        ZoneId zone = schedule.hours().zone();
        Instant instant = Instant.ofEpochMilli(millis);
        LocalDate today = LocalDate.ofInstant(instant, zone);
        return Stream.of(today.minusDays(1), today)
                .anyMatch(day -> schedule.hours().windows().stream()
                        .anyMatch(window -> window.days().contains(day.getDayOfWeek())
                                && !day.atTime(window.from())
                                        .atZone(zone)
                                        .toInstant()
                                        .isAfter(instant)
                                && day.plusDays(window.to().isAfter(window.from()) ? 0 : 1)
                                        .atTime(window.to())
                                        .atZone(zone)
                                        .toInstant()
                                        .isAfter(instant)));
    }

    private void add(Span visit, Fence fence, Life life) {
        visits.add(String.join(
                " ",
                fence.id(),
                Times.iso(visit.fromMillis),
                Times.iso(visit.untilMillis),
                visit.beganBy,
                visit.endedBy));
        long dwellMillis = visit.fromMillis + fence.rules().dwellMillis();
        if (fence.rules().dwellMillis() > 0
                && dwellMillis + (visit.endedBy.equals("schedule") ? 1 : 0) <= visit.untilMillis) {
            alerts.add("dwell " + fence.id() + " " + Times.iso(dwellMillis));
        }
        if (fence.rules().speedLimitKph() > 0) {
            addSpeeding(visit, fence, life.fixes);
        }
    }

    private void addSpeeding(Span visit, Fence fence, List<Ping> fixes) {
        double limitKph = fence.rules().speedLimitKph();
        Ping from = null;
        Ping before = null;
        boolean isInRun = false;
        for (int i = 0; i < fixes.size(); i++) {
            Ping fix = fixes.get(i);
            if (fix.timeMillis() < visit.fromMillis || fix.timeMillis() >= visit.untilMillis || !isGood(fix)) {
                continue;
            }
            if (from == null) {
                from = fix;
                before = before == null && i > 0 && isGood(fixes.get(i - 1)) ? fixes.get(i - 1) : before;
            }
            long millis = fix.timeMillis() - from.timeMillis();
            Double kph = fix.details().speedKph();
            if (kph == null && millis >= 5000) {
                kph = (meters(from, fix) - from.accuracyMeters() - fix.accuracyMeters()) / millis * 3600;
            }
            if (kph != null && kph > limitKph && isSpike(before, pingAfter(fixes, i, visit, fence), limitKph)) {
                from = from.equals(fix) ? null : from;
                continue;
            }
            before = fix;
            if (kph != null) {
                if (kph > limitKph && !isInRun) {
                    alerts.add("speeding " + fence.id() + " " + Times.iso(fix.timeMillis()));
                }
                isInRun = kph > (isInRun ? 0.9 * limitKph : limitKph);
                from = fix;
            }
        }
    }

    /** The next good fix, unless poor ones have ended the stay before it comes. */
    private static Ping pingAfter(List<Ping> fixes, int index, Span visit, Fence fence) {
        for (Ping next : fixes.subList(index + 1, fixes.size())) {
            if (isGood(next)) {
                return next;
            }
            long sinceEndMillis = next.timeMillis() - visit.untilMillis;
            if (visit.endedBy.equals("moved")
                    && counts(next, fence)
                    && (fence.rules().debounceMillis() == 0
                            ? sinceEndMillis == 0
                            : sinceEndMillis > fence.rules().debounceMillis())) {
                break;
            }
        }
        return null;
    }

    private static boolean isSpike(Ping before, Ping after, double limitKph) {
        if (before == null || after == null) {
            return false;
        }
        long millis = after.timeMillis() - before.timeMillis();
        return millis <= MINUTE
                && Stream.of(before, after)
                        .map(ping -> ping.details().speedKph())
                        .allMatch(kph -> kph == null || kph <= limitKph)
                && meters(before, after) < limitKph * millis / 3600 / 4;
    }

    private static boolean isGood(Ping fix) {
        return fix.accuracyMeters() <= 100;
    }

    private static boolean counts(Ping fix, Fence fence) {
        return isGood(fix) || Math.abs(depth(fix, fence)) >= fix.accuracyMeters();
    }

    private static double depth(Ping fix, Fence fence) {
        return fence.shape().depthMeters(fix.lon(), fix.lat(), 5000);
    }

    private static double meters(Ping from, Ping to) {
        return Geodesic.WGS84.Inverse(from.lat(), from.lon(), to.lat(), to.lon()).s12;
    }
}
