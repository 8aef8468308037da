package dev.fenceline.service.assets;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.service.tracks.Removal;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an asset's item knows of the judging of its past.
 *
 * @param judgedSerial that of the last correction that was finished
 * @param removals those that unjudged late pings came before, oldest first
 */
public record Past(Correction correction, long judgedSerial, List<Removal> removals) {
    public static Past settled(long judgedSerial) {
        return new Past(new Correction.Settled(), judgedSerial, List.of());
    }

    public Past with(Correction next) {
        return new Past(next, judgedSerial, next.isSettled() ? List.of() : removals);
    }

    public Past with(Removal removal) {
        return new Past(
                correction,
                judgedSerial,
                Stream.concat(removals.stream(), Stream.of(removal)).toList());
    }

    /** @param isWhole whether it leaves nothing for another run over the same pings */
    public Past afterRun(long serial, boolean isWhole) {
        return new Past(
                correction,
                serial,
                removals.stream()
                        .filter(removal -> !isWhole || removal.serial() >= serial)
                        .toList());
    }

    void write(Packer out) {
        CorrectionFormat.write(out, correction);
        out.count(judgedSerial);
        out.list(removals, (to, removal) -> removal.write(to));
    }

    static Past read(Unpacker in) {
        return new Past(CorrectionFormat.read(in), in.count(), in.list(Removal::read));
    }
}
