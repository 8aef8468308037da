package dev.fenceline.service.share;

import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.catalogue.FenceEntry;
import dev.fenceline.service.codec.Binary;
import java.util.List;
import java.util.Set;

/**
 * What is stored of a link. It holds no place of the asset, so an erasure need not find it.
 *
 * @param madeAtMillis on the service's clock
 * @param sinceMillis when the key was made, on the asset's track
 * @param checkedUntilMillis the time of the track from which the next look goes on
 * @param revision the fence's at that time or, once the link is over, the one that it shows for good
 * @param tags the asset's, under that revision
 */
record LinkProgress(
        ShareStatus status,
        long madeAtMillis,
        long fenceCreatedAtMillis,
        long sinceMillis,
        long checkedUntilMillis,
        int revision,
        Set<String> tags) {
    /** False for a fence that took the id later. Its numbers start again once no earlier revision is kept. */
    boolean isFor(FenceEntry fence) {
        return fence.createdAtMillis() <= fenceCreatedAtMillis;
    }

    LinkProgress overAs(ShareStatus last, int shownRevision) {
        return new LinkProgress(
                last, madeAtMillis, fenceCreatedAtMillis, sinceMillis, checkedUntilMillis, shownRevision, Set.of());
    }

    LinkProgress checkedUntil(long timeMillis, int revisionThen, Set<String> tagsThen) {
        return new LinkProgress(
                status, madeAtMillis, fenceCreatedAtMillis, sinceMillis, timeMillis, revisionThen, tagsThen);
    }

    byte[] toBytes() {
        return Binary.encode(out -> {
            out.choice(status);
            out.count(madeAtMillis);
            out.count(fenceCreatedAtMillis);
            out.count(sinceMillis);
            out.count(checkedUntilMillis);
            out.count(revision);
            out.texts(tags);
        });
    }

    static LinkProgress fromBytes(byte[] bytes) {
        return Binary.decode("a share link", bytes, LinkProgress::read);
    }

    private static LinkProgress read(Unpacker in) {
        return new LinkProgress(
                in.choice(List.of(ShareStatus.values())),
                in.count(),
                in.count(),
                in.count(),
                in.count(),
                in.smallCount(),
                in.texts());
    }
}
