package dev.fenceline.service.catalogue;

/** Tells which of a fence's revisions are void. Give it each in turn, newest first. */
final class Voiding {
    private long voidFromMillis = Revision.VOIDS_NOTHING;

    Voiding() {}

    /** As if a restore to this time were the newest revision. */
    Voiding(long toMillis) {
        voidFromMillis = toMillis;
    }

    /** A restore that is itself void makes nothing void. */
    boolean isVoid(FenceEntry next) {
        if (next.updatedAtMillis() >= voidFromMillis && next.canBeUndone()) {
            return true;
        }
        voidFromMillis = Math.min(voidFromMillis, next.revision().voidsFromMillis());
        return false;
    }

    /** Whether no revision that was saved before this one can be void. */
    boolean endsAt(FenceEntry entry) {
        return entry.updatedAtMillis() < voidFromMillis;
    }
}
