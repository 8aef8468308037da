package dev.fenceline.local.client;

import dev.fenceline.formats.value.Times;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The stretch of time that a listing covers. */
final class TimeOptions {
    @Option(names = "--since", paramLabel = "TIME", description = "ISO 8601 (UTC without an offset) or epoch seconds.")
    @Nullable
    String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Written as --since is.")
    @Nullable
    String until;

    @Nullable
    Long sinceMillis() {
        return since == null ? null : Times.parse("--since", since);
    }

    @Nullable
    Long untilMillis() {
        return until == null ? null : Times.parse("--until", until);
    }

    String within(String target) {
        return with(with(target, "since", sinceMillis()), "until", untilMillis());
    }

    private static String with(String target, String name, @Nullable Long millis) {
        return ServiceClient.with(target, name, millis == null ? null : Times.iso(millis));
    }
}
