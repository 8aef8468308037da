package dev.fenceline.service.port;

import org.jspecify.annotations.Nullable;

/** Metrics and warnings. Thread-safe. Callers pass no key, secret, request path or callback URL. */
public interface Telemetry {
    /** Adds to a count, or records one sample. */
    void record(Metric metric, long value);

    void warn(String message, @Nullable Throwable cause);
}
