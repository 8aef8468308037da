package dev.fenceline.service.assets;

import dev.fenceline.engine.corrections.Frontier;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.TransitionFormat;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.tracks.TrackRun;
import java.util.Optional;

/** The stored form of a {@link Correction}. */
final class CorrectionFormat {
    private static final int SETTLED = 0;
    private static final int WAITING = 1;
    private static final int JUDGING = 2;
    private static final int CUTTING = 3;
    private static final int RECORDING = 4;

    private CorrectionFormat() {}

    static void write(Packer out, Correction correction) {
        if (correction instanceof Correction.Waiting waiting) {
            out.octet(WAITING);
            waiting.stretch().write(out);
        } else if (correction instanceof Correction.Judging judging) {
            out.octet(JUDGING);
            judging.stretch().write(out);
            write(out, judging.progress());
            out.optional(judging.next().orElse(null), (to, next) -> next.write(to));
        } else if (correction instanceof Correction.Cutting cutting) {
            out.octet(CUTTING);
            cutting.stretch().write(out);
            out.optional(cutting.next().orElse(null), (to, next) -> next.write(to));
        } else {
            out.octet(correction.isSettled() ? SETTLED : RECORDING);
        }
    }

    static Correction read(Unpacker in) {
        int kind = in.octet();
        return switch (kind) {
            case SETTLED -> new Correction.Settled();
            case WAITING -> new Correction.Waiting(Stretch.read(in));
            case JUDGING ->
                new Correction.Judging(
                        Stretch.read(in), readProgress(in), Optional.ofNullable(in.optional(Stretch::read)));
            case CUTTING -> new Correction.Cutting(Stretch.read(in), Optional.ofNullable(in.optional(Stretch::read)));
            case RECORDING -> new Correction.Recording();
            default -> throw new IllegalArgumentException("unknown kind " + kind);
        };
    }

    private static void write(Packer out, Correction.Progress progress) {
        out.count(progress.serial());
        out.count(progress.mendsUntilStamp());
        progress.place().write(out);
        progress.frontier().write(out);
        out.list(progress.carried(), TransitionFormat::write);
        out.flag(progress.endsWithCut());
    }

    private static Correction.Progress readProgress(Unpacker in) {
        return new Correction.Progress(
                in.count(),
                in.count(),
                TrackRun.Place.read(in),
                Frontier.read(in),
                in.list(TransitionFormat::read),
                in.flag());
    }
}
