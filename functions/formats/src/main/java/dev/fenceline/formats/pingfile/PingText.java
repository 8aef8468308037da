package dev.fenceline.formats.pingfile;

/**
 * A ping as any kind of file has it. What is absent is empty.
 *
 * @param zone of a time that names none itself
 */
record PingText(String asset, String lat, String lon, String time, String zone, String accuracy) {}
