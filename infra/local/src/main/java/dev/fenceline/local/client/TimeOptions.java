package dev.fenceline.local.client;

import dev.fenceline.formats.value.Times;
import dev.fenceline.service.visits.VisitTotals;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The stretch of time that a listing covers. */
final class TimeOptions {
    @Option(names = "--since", paramLabel = "TIME", description = "An ISO 8601 date or time, or epoch seconds.")
    @Nullable
    String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Written as --since is.")
    @Nullable
    String until;

    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            description = "The zone of dates, and of times with no offset, as in America/Chicago. Default: UTC.")
    @Nullable
    String timezone;

    ZoneId zone() {
        return VisitTotals.zone("--timezone", timezone);
    }

    @Nullable
    Long sinceMillis() {
        return millis("--since", since);
    }

    @Nullable
    Long untilMillis() {
        return millis("--until", until);
    }

    String within(String target) {
        return with(with(target, "since", sinceMillis()), "until", untilMillis());
    }

    private @Nullable Long millis(String flag, @Nullable String time) {
        ZoneId zone = zone();
        return time == null ? null : Times.parse(flag, time, zone);
    }

    private static String with(String target, String name, @Nullable Long millis) {
        return ServiceClient.with(target, name, millis == null ? null : Times.iso(millis));
    }
}
