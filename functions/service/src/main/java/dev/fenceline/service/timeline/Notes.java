package dev.fenceline.service.timeline;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.service.profiles.ProfileFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a track must remember beside its pings, to be judged again as it was. Adding a note twice does no harm.
 *
 * @param fences oldest first, like the others
 */
public record Notes(List<FenceEdits> fences, List<ProfileEdit> profiles, List<NoFix> noFixes) {
    public static final Notes NONE = new Notes(List.of(), List.of(), List.of());

    /** An asset that is silent through more edits than this has the oldest of them joined. */
    private static final int MAX_UNREACHED = 64;

    /**
     * The instants of the fence edits up to a stamp, and after those of the note before.
     *
     * @param isByClock whether each waits for the second in which it was saved, or all take effect at once
     */
    public record FenceEdits(long untilStamp, long notBeforeMillis, boolean isByClock) {}

    /** @param version see {@link Profiles.Versioned} */
    public record ProfileEdit(long version, long instantMillis, AssetProfile profile) {}

    /** Reports with no fix that followed the ping of one time, the last of them at another. */
    public record NoFix(long afterMillis, long clockMillis) {}

    public static Notes of(FenceEdits edits) {
        return new Notes(List.of(edits), List.of(), List.of());
    }

    public static Notes of(ProfileEdit edit) {
        return new Notes(List.of(), List.of(edit), List.of());
    }

    public static Notes of(NoFix reports) {
        return new Notes(List.of(), List.of(), List.of(reports));
    }

    public boolean isEmpty() {
        return fences.isEmpty() && profiles.isEmpty() && noFixes.isEmpty();
    }

    public Notes plus(Notes later) {
        if (later.isEmpty()) {
            return this;
        }
        List<FenceEdits> allFences = new ArrayList<>(fences);
        later.fences.forEach(each -> add(allFences, each));
        List<ProfileEdit> allProfiles = new ArrayList<>(profiles);
        later.profiles.forEach(each -> add(allProfiles, each));
        NavigableMap<Long, Long> allNoFixes = new TreeMap<>();
        Stream.concat(noFixes.stream(), later.noFixes.stream())
                .forEach(each -> allNoFixes.merge(each.afterMillis, each.clockMillis, Math::max));
        return new Notes(
                List.copyOf(allFences),
                List.copyOf(allProfiles),
                allNoFixes.entrySet().stream()
                        .map(each -> new NoFix(each.getKey(), each.getValue()))
                        .toList());
    }

    /** For notes that ride in an asset's item. Of the profiles, a change that no rule sees is given up first. */
    public Notes bounded() {
        if (fences.size() <= MAX_UNREACHED && profiles.size() <= MAX_UNREACHED) {
            return this;
        }
        List<ProfileEdit> kept = new ArrayList<>(profiles);
        if (kept.size() > MAX_UNREACHED) {
            kept.remove(IntStream.range(1, kept.size() - 1)
                    .filter(i -> kept.get(i)
                            .profile
                            .forRules()
                            .equals(kept.get(i - 1).profile.forRules()))
                    .findFirst()
                    .orElse(0));
        }
        return new Notes(
                List.copyOf(fences.subList(Math.max(0, fences.size() - MAX_UNREACHED), fences.size())),
                List.copyOf(kept),
                noFixes);
    }

    private static void add(List<FenceEdits> notes, FenceEdits added) {
        FenceEdits last = notes.isEmpty() ? null : notes.get(notes.size() - 1);
        if (last == null || (added.untilStamp > last.untilStamp && added.notBeforeMillis > last.notBeforeMillis)) {
            notes.add(added);
        } else if (added.untilStamp > last.untilStamp) {
            if (added.isByClock == last.isByClock) {
                notes.remove(notes.size() - 1);
            }
            notes.add(new FenceEdits(added.untilStamp, last.notBeforeMillis, added.isByClock));
        }
    }

    private static void add(List<ProfileEdit> notes, ProfileEdit added) {
        ProfileEdit last = notes.isEmpty() ? null : notes.get(notes.size() - 1);
        if (last == null || (added.version > last.version && added.instantMillis > last.instantMillis)) {
            notes.add(added);
        } else if (added.version > last.version) {
            notes.set(notes.size() - 1, new ProfileEdit(added.version, last.instantMillis, added.profile));
        }
    }

    public void write(Packer out) {
        out.flags(!fences.isEmpty(), !profiles.isEmpty(), !noFixes.isEmpty());
        if (!fences.isEmpty()) {
            writeFences(out);
        }
        if (!profiles.isEmpty()) {
            out.list(profiles, (to, edit) -> {
                to.count(edit.version);
                to.count(edit.instantMillis);
                ProfileFormat.write(to, edit.profile);
            });
        }
        if (!noFixes.isEmpty()) {
            out.list(noFixes, (to, reports) -> {
                to.count(reports.afterMillis);
                to.signed(reports.clockMillis - reports.afterMillis);
            });
        }
    }

    public static Notes read(Unpacker in) {
        Unpacker.Flags has = in.flags();
        return new Notes(
                has.next() ? readFences(in) : List.of(),
                has.next()
                        ? in.list(from -> new ProfileEdit(from.count(), from.count(), ProfileFormat.read(from)))
                        : List.of(),
                has.next() ? in.list(Notes::readNoFix) : List.of());
    }

    /** Each as its difference from the one before. */
    private void writeFences(Packer out) {
        out.count(fences.size());
        var before = new FenceEdits(0, 0, false);
        for (FenceEdits each : fences) {
            out.count(2 * (each.untilStamp - before.untilStamp) + (each.isByClock ? 1 : 0));
            out.signed(each.notBeforeMillis - before.notBeforeMillis);
            before = each;
        }
    }

    private static List<FenceEdits> readFences(Unpacker in) {
        List<FenceEdits> notes = new ArrayList<>();
        var last = new FenceEdits(0, 0, false);
        for (long left = in.count(); left > 0; left--) {
            long packed = in.count();
            last = new FenceEdits(last.untilStamp + packed / 2, last.notBeforeMillis + in.signed(), packed % 2 == 1);
            notes.add(last);
        }
        return List.copyOf(notes);
    }

    private static NoFix readNoFix(Unpacker in) {
        long afterMillis = in.count();
        return new NoFix(afterMillis, afterMillis + in.signed());
    }
}
