package dev.fenceline.service.catalogue;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.codec.Binary;
import java.util.List;

/**
 * Work that the sweeper is to do for one owner. Doing a chore twice, or needlessly, does no harm.
 *
 * @param catalogueVersion the chore waits until the owner's catalogue has reached this version
 * @param fenceIds the fences whose assets are still to be woken
 * @param afterAsset where a list of assets goes on, or "" for its start
 * @param isRepeat whether this is the second of a fence's two wakes
 */
public record Chore(
        String owner,
        Kind kind,
        long dueMillis,
        long catalogueVersion,
        List<String> fenceIds,
        String afterAsset,
        boolean isRepeat) {

    /** Stored by position, so new ones go at the end. */
    public enum Kind {
        /** Wakes those in each fence's {@code assets}. */
        WAKE_LISTED,
        WAKE_OCCUPANTS,
        WAKE_ALL,
        /** Deletes the fences, and reviews the tombstones, whose time has come. */
        DELETE_FENCES,
        COLLECT_SEGMENTS
    }

    /** A chore that names no fence. */
    public Chore(String owner, Kind kind, long dueMillis, long catalogueVersion) {
        this(owner, kind, dueMillis, catalogueVersion, List.of(), "", false);
    }

    /** What is left of it, for later. */
    public Chore remainder(long laterMillis, List<String> fencesLeft, String lastAsset) {
        return new Chore(owner, kind, laterMillis, catalogueVersion, fencesLeft, lastAsset, isRepeat);
    }

    public Chore repeated(long laterMillis, List<String> fencesWoken) {
        return new Chore(owner, kind, laterMillis, catalogueVersion, fencesWoken, "", true);
    }

    public byte[] toBytes() {
        return Binary.encode(out -> {
            out.text(owner);
            out.choice(kind);
            out.count(dueMillis);
            out.count(catalogueVersion);
            out.list(fenceIds, Packer::text);
            out.text(afterAsset);
            out.flag(isRepeat);
        });
    }

    public static Chore fromBytes(byte[] bytes) {
        return Binary.decode(
                "a chore of the agenda",
                bytes,
                in -> new Chore(
                        in.text(),
                        in.choice(List.of(Kind.values())),
                        in.count(),
                        in.count(),
                        in.list(Unpacker::text),
                        in.text(),
                        in.flag()));
    }
}
