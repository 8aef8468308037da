package dev.fenceline.service.pipeline.ingest;

import dev.fenceline.formats.ping.PingProblem;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.port.RecordStream;
import java.time.Duration;

/** Turns away an owner who already has more waiting than the service can soon work off. */
public final class OwnerGate {
    private final RecordStream stream;

    public OwnerGate(RecordStream stream) {
        this.stream = stream;
    }

    public void requireOpen(String owner) {
        Duration wait = stream.pushBack(owner);
        if (!wait.isZero()) {
            throw new Problem(
                    PingProblem.OWNER_BUSY,
                    null,
                    "Too much of what this owner sent is still waiting. Nothing was taken. Send it again later.",
                    wait);
        }
    }
}
