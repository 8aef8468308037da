package dev.fenceline.service.profiles;

import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.asset.AssetProfile;
import java.util.List;

/** The stored form of a profile. Whatever holds it carries the format version. */
public final class ProfileFormat {
    private ProfileFormat() {}

    public static void write(Packer out, AssetProfile profile) {
        out.flags(
                profile.name() != null,
                !profile.tags().isEmpty(),
                profile.eventData() != null,
                profile.maxSpeedKph() != null,
                profile.offlineAfterSeconds() != null);
        out.ifPresent(profile.name(), Packer::text);
        if (!profile.tags().isEmpty()) {
            out.list(profile.tags(), Packer::text);
        }
        out.ifPresent(profile.eventData(), Packer::text);
        out.ifPresent(profile.maxSpeedKph(), Packer::number);
        out.ifPresent(profile.offlineAfterSeconds(), Packer::count);
    }

    public static AssetProfile read(Unpacker in) {
        Unpacker.Flags has = in.flags();
        return new AssetProfile(
                has.next() ? in.text() : null,
                has.next() ? in.list(Unpacker::text) : List.of(),
                has.next() ? in.text() : null,
                has.next() ? in.number() : null,
                has.next() ? in.count() : null);
    }
}
