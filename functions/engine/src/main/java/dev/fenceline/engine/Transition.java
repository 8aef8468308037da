package dev.fenceline.engine;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened to an asset. Enters and exits that a fence's rules hide are transitions too, because visits
 * and occupancy need them.
 *
 * @param fenceId {@link #NO_FENCE} for {@code OFFLINE} and {@code ONLINE}
 * @param lon NaN, like {@code lat}, if the asset has no known place
 * @param sequence rises strictly per asset; 0 if the transition is not published
 * @param visit as it now stands, for an enter, an exit, a dwell or a speeding, and for a correction that adds or changes one
 */
public record Transition(
        EventType type,
        Reason reason,
        String fenceId,
        long timeMillis,
        double lon,
        double lat,
        long sequence,
        @Nullable Visit visit,
        Details details) {
    public static final String NO_FENCE = "";

    /**
     * What most transitions lack.
     *
     * @param replaced the visit that a correction takes away
     * @param late whether only late pings revealed it
     * @param lastPingMillis the ping before it, if a timer or an edit caused it, or it is an exit after a long silence
     * @param sinceMillis the start of what it is about: a cross's path, the stretch over which a speed was found, or a
     *     missed active time
     * @param pingData the data of the ping that caused it
     * @param formerTags for an exit that a change of tags or a removal caused, the tags that the asset had
     * @param approach the estimate of an {@code APPROACH}
     */
    public record Details(
            @Nullable Visit replaced,
            boolean late,
            @Nullable Long lastPingMillis,
            @Nullable Long sinceMillis,
            @Nullable Double speedKph,
            @Nullable String pingData,
            Set<String> formerTags,
            @Nullable Approach approach) {
        public static final Details NONE = new Details(null, false, null, null, null, null, Set.of(), null);

        public static Details ofPing(Ping ping) {
            String data = ping.details().eventData();
            return data == null ? NONE : new Details(null, false, null, null, null, data, Set.of(), null);
        }

        public static Details ofTimer(@Nullable Long lastPingMillis) {
            return new Details(null, false, lastPingMillis, null, null, null, Set.of(), null);
        }

        public static Details ofCorrection(@Nullable Visit replaced) {
            return new Details(replaced, false, null, null, null, null, Set.of(), null);
        }

        public Details asLate() {
            return new Details(replaced, true, lastPingMillis, sinceMillis, speedKph, pingData, formerTags, approach);
        }

        public Details withLastPingMillis(@Nullable Long value) {
            return value == null
                    ? this
                    : new Details(replaced, late, value, sinceMillis, speedKph, pingData, formerTags, approach);
        }

        public Details withSinceMillis(long value) {
            return new Details(replaced, late, lastPingMillis, value, speedKph, pingData, formerTags, approach);
        }

        public Details withSpeedKph(double value) {
            return new Details(replaced, late, lastPingMillis, sinceMillis, value, pingData, formerTags, approach);
        }

        public Details withApproach(Approach value) {
            return new Details(replaced, late, lastPingMillis, sinceMillis, speedKph, pingData, formerTags, value);
        }

        public Details withFormerTags(Set<String> value) {
            return new Details(replaced, late, lastPingMillis, sinceMillis, speedKph, pingData, value, approach);
        }
    }

    public boolean published() {
        return sequence != 0;
    }

    public boolean hasFence() {
        return !fenceId.isEmpty();
    }

    public boolean hasPlace() {
        return !Double.isNaN(lon);
    }

    /** The length of the visit for an exit, otherwise 0. */
    public long stayMillis() {
        return type == EventType.EXIT && visit != null ? visit.departureMillis() - visit.arrivalMillis() : 0;
    }

    /** The time whose names and data it carries. An exit that an edit caused belongs to what was there before. */
    public long aboutMillis() {
        boolean isByEdit = type == EventType.EXIT && (reason == Reason.FENCE_REMOVED || reason == Reason.FENCE_CHANGED);
        return isByEdit ? timeMillis - 1 : timeMillis;
    }

    public Transition withSequence(long value) {
        return new Transition(type, reason, fenceId, timeMillis, lon, lat, value, visit, details);
    }

    public Transition withDetails(Details value) {
        return new Transition(type, reason, fenceId, timeMillis, lon, lat, sequence, visit, value);
    }
}
