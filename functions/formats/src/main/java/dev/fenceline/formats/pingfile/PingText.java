package dev.fenceline.formats.pingfile;

import dev.fenceline.engine.Ping;

/**
 * A ping as any kind of file has it.
 *
 * @param asset a checked id
 * @param zone of a time that names none itself, or empty
 * @param accuracyMeters 0 if unknown
 */
record PingText(
        String asset, String lat, String lon, String time, String zone, double accuracyMeters, Ping.Details details) {
    PingText(String asset, String lat, String lon, String time, Ping.Details details) {
        this(asset, lat, lon, time, "", 0, details);
    }
}
