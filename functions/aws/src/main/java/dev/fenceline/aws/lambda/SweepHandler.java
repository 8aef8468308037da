package dev.fenceline.aws.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import dev.fenceline.aws.store.LargeStates;
import dev.fenceline.service.pipeline.sweep.Sweeper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.function.Supplier;

/** Runs each minute, and answers with the number of ticks it sent. The schedule's event says nothing that it needs. */
public final class SweepHandler implements RequestStreamHandler {
    /** Left for the page that is under way when the budget ends. */
    private static final Duration RESERVE = Duration.ofSeconds(15);

    /** Kept from the timers, so that a backlog of them cannot put off an erasure. */
    private static final Duration COLLECTING = Duration.ofSeconds(5);

    private final Wiring wiring;
    private final Sweeper sweeper;
    private final LargeStates largeStates;

    public SweepHandler() {
        this(Wiring.inLambda());
    }

    public SweepHandler(Wiring wiring) {
        this.wiring = wiring;
        this.sweeper = wiring.service().sweeper();
        this.largeStates = new LargeStates(
                wiring.stack(), wiring.backend().telemetry(), wiring.backend().clock());
    }

    @Override
    public void handleRequest(InputStream event, OutputStream response, Context context) throws IOException {
        Supplier<Duration> timeLeft =
                () -> Duration.ofMillis(context.getRemainingTimeInMillis()).minus(RESERVE);
        long ticks = wiring.invoke(() -> sweeper.sweep(timeLeft.get().minus(COLLECTING)));
        largeStates.collect(timeLeft.get());
        response.write(Long.toString(ticks).getBytes(UTF_8));
    }
}
