package dev.fenceline.service.api.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.ping.PingExtras;
import dev.fenceline.formats.ping.PingProblem;
import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.pipeline.ingest.Report;

/** What the device protocols have in common. */
final class DeviceFields {
    private DeviceFields() {}

    /** Devices send a negative speed when they know none. */
    static PingExtras speed(JsonNode given, SpeedUnit unit) {
        double speed = Decimals.of(given);
        return Report.isAbsent(given) || speed < 0 ? PingExtras.NONE : PingExtras.NONE.withSpeed(speed, unit);
    }

    static Report unlessMarkedInvalid(Report.Position position, JsonNode valid) {
        String mark = valid.asText();
        return mark.equalsIgnoreCase("false") || mark.equalsIgnoreCase("f") || mark.equals("0")
                ? new Report.Unusable(position.asset(), PingChecks.markedInvalid())
                : position;
    }

    /** iOS gives a negative accuracy to a location whose coordinates mean nothing. */
    static Report unlessAccuracyIsNegative(Report.Position position) {
        return Decimals.of(position.accuracy()) < 0
                ? new Report.Unusable(
                        position.asset(),
                        new Problem(
                                PingProblem.INVALID_FIX,
                                "accuracy",
                                "The accuracy is negative, which marks the fix as not valid."))
                : position;
    }
}
