package dev.fenceline.service.catalogue;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.codec.Binary;
import java.util.List;

/**
 * Work that the sweeper is to do for one owner. Doing a task twice, or needlessly, does no harm.
 *
 * @param ids the fences whose assets are still to be woken, or the assets to be watched
 * @param afterAsset where a list of assets goes on, or "" for its start
 * @param isRepeat whether this is the second of an edit's two wakes
 */
public record SweepTask(
        String owner, Kind kind, long dueMillis, Cause cause, List<String> ids, String afterAsset, boolean isRepeat) {
    /** Stored by position, so new ones go at the end. */
    public enum Kind {
        /** Wakes those that each fence expects a visit of. */
        WAKE_LISTED,
        WAKE_OCCUPANTS,
        WAKE_ALL,
        /** Deletes the fences whose time has come. */
        DELETE_FENCES,
        COLLECT_SEGMENTS,
        /** Wakes some assets if the edits concern them, and comes again until they have followed. */
        WATCH_ASSETS,
        /** Looks at all of the owner's assets for those that the edits concern. */
        FIND_ASSETS
    }

    /**
     * The edits that a task follows.
     *
     * @param catalogueVersion the task waits until the owner's catalogue has reached this version
     * @param stamp that of the last of them
     * @param savedFromMillis those that were saved from then on are not settled until the task is done
     */
    public record Cause(long catalogueVersion, long stamp, long savedFromMillis) {
        private static final long SETTLES_NOTHING = Long.MAX_VALUE;

        public static Cause version(long catalogueVersion) {
            return new Cause(catalogueVersion, 0, SETTLES_NOTHING);
        }

        Cause settlingNothing() {
            return new Cause(catalogueVersion, stamp, SETTLES_NOTHING);
        }

        boolean settlesAny() {
            return savedFromMillis != SETTLES_NOTHING;
        }
    }

    /** A task that names nothing, and that no revision waits for. */
    public SweepTask(String owner, Kind kind, long dueMillis, long catalogueVersion) {
        this(owner, kind, dueMillis, Cause.version(catalogueVersion), List.of(), "", false);
    }

    public long catalogueVersion() {
        return cause.catalogueVersion;
    }

    /** What is left of it, for later. */
    public SweepTask remainder(long laterMillis, List<String> idsLeft, String lastAsset) {
        return new SweepTask(owner, kind, laterMillis, cause, idsLeft, lastAsset, isRepeat);
    }

    public SweepTask repeated(long laterMillis, List<String> idsDone) {
        return new SweepTask(owner, kind, laterMillis, cause.settlingNothing(), idsDone, "", true);
    }

    /** For assets that have yet to follow its edits. */
    public SweepTask watching(long laterMillis, List<String> assetIds) {
        return new SweepTask(owner, Kind.WATCH_ASSETS, laterMillis, cause, assetIds, "", true);
    }

    public byte[] toBytes() {
        return Binary.encode(out -> {
            out.text(owner);
            out.choice(kind);
            out.count(dueMillis);
            out.count(cause.catalogueVersion);
            out.count(cause.stamp);
            out.count(cause.savedFromMillis);
            out.list(ids, Packer::text);
            out.text(afterAsset);
            out.flag(isRepeat);
        });
    }

    public static SweepTask fromBytes(byte[] bytes) {
        return Binary.decode(
                "a task of the agenda",
                bytes,
                in -> new SweepTask(
                        in.text(),
                        in.choice(List.of(Kind.values())),
                        in.count(),
                        in.version() == 2 ? Cause.version(in.count()) : new Cause(in.count(), in.count(), in.count()),
                        in.list(Unpacker::text),
                        in.text(),
                        in.flag()));
    }
}
