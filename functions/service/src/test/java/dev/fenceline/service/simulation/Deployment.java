package dev.fenceline.service.simulation;

import dev.fenceline.service.Backend;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.testing.ApiClient;
import java.time.Duration;
import java.util.List;

/** The service as a scenario meets it. Faults strike inside these calls, and none of them comes out. */
public interface Deployment {
    /** Sends a request again, as a client would, until it gets an answer other than 503. */
    ApiClient.Reply request(String method, String target, String body);

    /** For reading, while no faults strike. */
    ApiClient observer();

    /** The stores, with no faults. */
    Backend stores();

    Subscribers subscribers();

    long nowMillis();

    void advance(Duration duration);

    /** Whether a stage can have a turn now, in the middle of another's. */
    boolean hasIdleProcess();

    void evaluate();

    void dispatch();

    void send(int maxMessages);

    /** Does the work that comes by the clock. */
    void sweep();

    /** Puts back what was set aside. */
    void redrive();

    /** Works until nothing is left that does not wait for the clock. */
    void drain();

    boolean hasQueuedMessages();

    List<byte[]> storedValues(Table table);
}
