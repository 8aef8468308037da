package dev.fenceline.engine.state;

import dev.fenceline.engine.Approach;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Reason;
import dev.fenceline.engine.Transition;
import dev.fenceline.engine.Visit;
import java.util.List;
import java.util.Set;

/** The stored form of transitions and visits. Whatever holds them carries the format version. */
public final class TransitionFormat {
    private static final List<EventType> TYPES = List.of(EventType.values());
    private static final List<Reason> REASONS = List.of(Reason.values());

    private TransitionFormat() {}

    public static void write(Packer out, Transition transition) {
        long timeMillis = transition.timeMillis();
        Transition.Details details = transition.details();
        out.choice(transition.type());
        out.choice(transition.reason());
        out.text(transition.fenceId());
        out.signed(timeMillis);
        out.number(transition.lon());
        out.number(transition.lat());
        out.flags(
                transition.published(),
                transition.visit() != null,
                details.replaced() != null,
                details.late(),
                details.lastPingMillis() != null,
                details.sinceMillis() != null,
                details.speedKph() != null,
                details.pingData() != null,
                !details.formerTags().isEmpty(),
                details.approach() != null);
        if (transition.published()) {
            out.signed(transition.sequence() - timeMillis);
        }
        out.ifPresent(transition.visit(), (to, visit) -> writeVisit(to, visit, timeMillis));
        out.ifPresent(details.replaced(), (to, visit) -> writeVisit(to, visit, timeMillis));
        out.ifPresent(details.lastPingMillis(), (to, millis) -> to.signed(timeMillis - millis));
        out.ifPresent(details.sinceMillis(), (to, millis) -> to.signed(timeMillis - millis));
        out.ifPresent(details.speedKph(), Packer::number);
        out.ifPresent(details.pingData(), Packer::text);
        if (!details.formerTags().isEmpty()) {
            out.texts(details.formerTags());
        }
        out.ifPresent(details.approach(), (to, approach) -> {
            to.count(approach.etaSeconds());
            to.number(approach.distanceMeters());
        });
    }

    public static Transition read(Unpacker in) {
        EventType type = in.choice(TYPES);
        Reason reason = readReason(in);
        String fenceId = in.text();
        long timeMillis = in.signed();
        double lon = in.number();
        double lat = in.number();
        Unpacker.Flags has = in.flags();
        long sequence = has.next() ? timeMillis + in.signed() : 0;
        Visit visit = has.next() ? readVisit(in, fenceId, timeMillis) : null;
        var details = new Transition.Details(
                has.next() ? readVisit(in, fenceId, timeMillis) : null,
                has.next(),
                has.next() ? timeMillis - in.signed() : null,
                has.next() ? timeMillis - in.signed() : null,
                has.next() ? in.number() : null,
                has.next() ? in.text() : null,
                has.next() ? in.texts() : Set.of(),
                has.next() ? new Approach(in.count(), in.number()) : null);
        return new Transition(type, reason, fenceId, timeMillis, lon, lat, sequence, visit, details);
    }

    /** Leaves out the fence. Times near {@code baseMillis} take fewer bytes. */
    public static void writeVisit(Packer out, Visit visit, long baseMillis) {
        out.signed(baseMillis - visit.arrivalMillis());
        out.count(visit.rank());
        out.choice(visit.beganBy());
        out.optional(visit.endedBy(), Packer::choice);
        if (!visit.isOpen()) {
            out.count(visit.departureMillis() - visit.arrivalMillis());
            out.count(visit.departureMillis() - visit.lastPingMillis());
        }
    }

    public static Visit readVisit(Unpacker in, String fenceId, long baseMillis) {
        Visit opened = Visit.opened(fenceId, baseMillis - in.signed(), in.smallCount(), readReason(in));
        Reason endedBy = in.optional(TransitionFormat::readReason);
        if (endedBy == null) {
            return opened;
        }
        long departureMillis = opened.arrivalMillis() + in.count();
        long lastPingMillis = departureMillis - in.count();
        // Version 2 showed a last ping only after these two, and what it published must stay as it was.
        boolean isShown = in.version() > 2 || endedBy == Reason.EXPIRED || endedBy == Reason.SCHEDULE;
        return opened.closed(departureMillis, endedBy, isShown ? lastPingMillis : departureMillis);
    }

    static Reason readReason(Unpacker in) {
        return in.choice(REASONS);
    }
}
