package dev.fenceline.service.timeline;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Timeline;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.service.catalogue.Stamps;
import dev.fenceline.service.profiles.ProfileFormat;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The edits that are in force at one time of an asset's track, and the instants of those that the asset has met since.
 *
 * @param stamp the last fence edit whose instant had come
 * @param profileVersion that of {@code profile}
 * @param ahead the edits whose instants come later
 * @param earlierLabels for the occasions before that time that still matter, where they differ from what holds now
 */
public record InForce(
        long stamp, AssetProfile profile, long profileVersion, Notes ahead, Map<Occasion, Label> earlierLabels) {
    private static final long EVERY_EDIT = Long.MAX_VALUE;

    /** For an asset that has no track. Every edit comes before its first ping. */
    public static InForce beforeAnyPing(AssetProfile profile, long profileVersion) {
        return at(EVERY_EDIT, profile, profileVersion);
    }

    public static InForce at(long stamp, AssetProfile profile, long profileVersion) {
        return new InForce(stamp, profile, profileVersion, Notes.NONE, Map.of());
    }

    public boolean isBeforeAnyPing() {
        return stamp == EVERY_EDIT;
    }

    /** The last fence edit that has an instant. */
    public long metStamp() {
        List<Notes.FenceEdits> notes = ahead.fences();
        return notes.isEmpty() ? stamp : notes.get(notes.size() - 1).untilStamp();
    }

    public AssetProfile latestProfile() {
        return profileAt(Long.MAX_VALUE);
    }

    /** With those of the notes that are news to it. */
    public InForce plus(Notes notes) {
        return notes.isEmpty()
                ? this
                : new InForce(
                        stamp, profile, profileVersion, ahead.plus(after(notes, stamp, profileVersion)), earlierLabels);
    }

    public InForce bounded() {
        return new InForce(stamp, profile, profileVersion, ahead.bounded(), earlierLabels);
    }

    /** With no instant later than a time. */
    public InForce allDueBy(long timeMillis) {
        Notes due = Notes.NONE;
        for (Notes.FenceEdits each : ahead.fences()) {
            due = due.plus(Notes.of(
                    new Notes.FenceEdits(each.untilStamp(), Math.min(each.notBeforeMillis(), timeMillis), false)));
        }
        for (Notes.ProfileEdit each : ahead.profiles()) {
            due = due.plus(Notes.of(
                    new Notes.ProfileEdit(each.version(), Math.min(each.instantMillis(), timeMillis), each.profile())));
        }
        return new InForce(stamp, profile, profileVersion, due, earlierLabels);
    }

    public InForce withEarlierLabels(Map<Occasion, Label> labels) {
        return new InForce(stamp, profile, profileVersion, ahead, Map.copyOf(labels));
    }

    /** As of a later time, and with no earlier labels. */
    InForce from(long timeMillis) {
        long newStamp = stampAt(timeMillis);
        Notes.ProfileEdit edit = profileEditAt(timeMillis);
        long newVersion = edit == null ? profileVersion : edit.version();
        return new InForce(newStamp, profileAt(timeMillis), newVersion, after(ahead, newStamp, newVersion), Map.of());
    }

    /** The last fence edit whose instant has come by a time, leaving backdating aside. */
    long stampAt(long timeMillis) {
        long reached = stamp;
        for (Notes.FenceEdits note : ahead.fences()) {
            if (note.notBeforeMillis() > timeMillis) {
                break;
            }
            reached = Math.max(
                    reached,
                    note.isByClock()
                            ? Math.min(note.untilStamp(), Stamps.lastInSecondOf(timeMillis))
                            : note.untilStamp());
        }
        return reached;
    }

    /** {@link Long#MIN_VALUE} for an edit that is in force already, and {@link Timeline#NEVER} for one not yet met. */
    public long instantMillis(long editStamp) {
        if (editStamp <= stamp) {
            return Long.MIN_VALUE;
        }
        for (Notes.FenceEdits note : ahead.fences()) {
            if (editStamp <= note.untilStamp()) {
                return Math.max(note.notBeforeMillis(), note.isByClock() ? Stamps.secondMillisOf(editStamp) : 0);
            }
        }
        return Timeline.NEVER;
    }

    public AssetProfile profileAt(long timeMillis) {
        Notes.ProfileEdit edit = profileEditAt(timeMillis);
        return edit == null ? profile : edit.profile();
    }

    private Notes.@Nullable ProfileEdit profileEditAt(long timeMillis) {
        List<Notes.ProfileEdit> edits = ahead.profiles();
        for (int i = edits.size() - 1; i >= 0; i--) {
            if (edits.get(i).instantMillis() <= timeMillis) {
                return edits.get(i);
            }
        }
        return null;
    }

    private static Notes after(Notes notes, long stamp, long profileVersion) {
        return new Notes(
                notes.fences().stream()
                        .filter(each -> each.untilStamp() > stamp)
                        .toList(),
                notes.profiles().stream()
                        .filter(each -> each.version() > profileVersion)
                        .toList(),
                List.of());
    }

    public void write(Packer out) {
        out.count(isBeforeAnyPing() ? 0 : stamp + 1);
        ProfileFormat.write(out, profile);
        out.count(profileVersion);
        ahead.write(out);
        List<Occasion> occasions = earlierLabels.keySet().stream()
                .sorted(Comparator.comparing(Occasion::fenceId).thenComparingLong(Occasion::timeMillis))
                .toList();
        out.list(occasions, (to, occasion) -> {
            to.text(occasion.fenceId());
            to.count(occasion.timeMillis());
            requireNonNull(earlierLabels.get(occasion)).write(to);
        });
    }

    public static InForce read(Unpacker in) {
        long packedStamp = in.count();
        return new InForce(
                packedStamp == 0 ? EVERY_EDIT : packedStamp - 1,
                ProfileFormat.read(in),
                in.count(),
                Notes.read(in),
                in.list(from -> Map.entry(new Occasion(from.text(), from.count()), Label.read(from))).stream()
                        .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
}
