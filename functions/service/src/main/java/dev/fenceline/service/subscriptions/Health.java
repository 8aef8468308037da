package dev.fenceline.service.subscriptions;

import dev.fenceline.service.codec.Binary;
import org.jspecify.annotations.Nullable;

/**
 * What the attempts at one URL of a subscription have shown.
 *
 * @param urlRevision that of the subscription when they were made
 * @param outage null unless the latest attempt failed
 */
public record Health(long urlRevision, @Nullable Outage outage, Hold hold) {
    /** Stands for no row. Before format version 3 that meant a healthy subscriber, and such URLs have revision 0. */
    public static final Health UNKNOWN = new Health(0, null, Hold.NONE);

    /** From a failed attempt until the next success. */
    public record Outage(long sinceMillis, String lastError) {}

    /**
     * The subscriber has asked for no request before a time.
     *
     * @param release the subscription's count of releases then; a later release ends the hold
     */
    public record Hold(long untilMillis, int release) {
        public static final Hold NONE = new Hold(0, 0);

        Hold orLater(Hold other) {
            boolean isLater = release == other.release ? other.untilMillis > untilMillis : other.release > release;
            return isLater ? other : this;
        }
    }

    /** Answers come in any order, so one from a former URL changes nothing, and none shortens a hold. */
    public Health after(Health attempt) {
        if (attempt.urlRevision != urlRevision) {
            return attempt.urlRevision > urlRevision ? attempt : this;
        }
        Outage latest = attempt.outage;
        return new Health(
                urlRevision,
                latest == null || outage == null ? latest : new Outage(outage.sinceMillis, latest.lastError),
                hold.orLater(attempt.hold));
    }

    byte[] toBytes() {
        return Binary.encode(out -> {
            out.count(outage == null ? 0 : outage.sinceMillis);
            out.text(outage == null ? "" : outage.lastError);
            out.count(urlRevision);
            out.count(hold.untilMillis);
            out.count(hold.release);
        });
    }

    /** Format version 2 ends after the outage. */
    static Health fromBytes(byte[] bytes) {
        return Binary.decode("a subscription's health", bytes, in -> {
            var outage = new Outage(in.count(), in.text());
            return in.version() < 3
                    ? new Health(0, outage, Hold.NONE)
                    : new Health(
                            in.count(),
                            outage.lastError.isEmpty() ? null : outage,
                            new Hold(in.count(), in.smallCount()));
        });
    }
}
