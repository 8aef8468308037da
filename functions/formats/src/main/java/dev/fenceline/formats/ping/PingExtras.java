package dev.fenceline.formats.ping;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.value.Code;
import dev.fenceline.formats.value.EventData;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Warning;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a ping that it can do without. One that is unusable is left out, with a warning.
 *
 * @param eventData a JSON object, as text
 */
public record PingExtras(
        @Nullable Double speedKph, @Nullable String eventData, List<Warning> warnings) {
    public static final PingExtras NONE = new PingExtras(null, null, List.of());

    /** No vehicle is this fast, and a wild speed would publish a false {@code speeding}. */
    private static final int MAX_SPEED_KPH = 10_000;

    public enum Ignored implements Code {
        SPEED_IGNORED,
        EVENT_DATA_IGNORED
    }

    /** @param speed NaN if what was given is no number */
    public PingExtras withSpeed(double speed, SpeedUnit unit) {
        double kph = unit.toKph(speed);
        return kph >= 0 && kph <= MAX_SPEED_KPH
                ? new PingExtras(Math.abs(kph), eventData, warnings)
                : without(Ignored.SPEED_IGNORED, "The speed must be a number from 0 to " + MAX_SPEED_KPH + " km/h.");
    }

    public PingExtras withEventData(JsonNode value) {
        return withEventData(() -> EventData.read("event_data", value, Limits.PING_EVENT_DATA_BYTES));
    }

    /** For data that was too large even to be read. */
    public PingExtras withOversizedEventData() {
        return without(
                Ignored.EVENT_DATA_IGNORED,
                "event_data is larger than the limit of " + Limits.PING_EVENT_DATA_BYTES + " bytes.");
    }

    /** From JSON in a query or a table's cell. */
    public PingExtras withEventDataText(String json) {
        return withEventData(() -> EventData.parse("event_data", json, Limits.PING_EVENT_DATA_BYTES));
    }

    public Ping.Details details(boolean untimed) {
        return speedKph == null && eventData == null && !untimed
                ? Ping.Details.NONE
                : new Ping.Details(speedKph, eventData, untimed, 0);
    }

    private PingExtras withEventData(Supplier<String> checked) {
        try {
            return new PingExtras(speedKph, checked.get(), warnings);
        } catch (Problem problem) {
            return without(Ignored.EVENT_DATA_IGNORED, problem.detail());
        }
    }

    private PingExtras without(Ignored code, String reason) {
        var warning = new Warning(code, reason + " The ping was taken without it.");
        return new PingExtras(
                speedKph,
                eventData,
                Stream.concat(warnings.stream(), Stream.of(warning)).toList());
    }
}
