package dev.fenceline.aws.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.store.LargeStates;
import dev.fenceline.aws.store.MigrationMark;
import dev.fenceline.service.Service;
import dev.fenceline.service.delivery.BacklogSweeper;
import dev.fenceline.service.delivery.Sender;
import dev.fenceline.service.pipeline.sweep.Sweeper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;

/** Runs each minute, and answers with the number of ticks it sent. The schedule's event says nothing that it needs. */
public final class SweepHandler implements RequestStreamHandler {
    /** Left for the page that is under way when the budget ends. */
    private static final Duration RESERVE = Duration.ofSeconds(15);

    private final Wiring wiring;
    private final Sweeper sweeper;
    private final BacklogSweeper backlog;
    private final LargeStates largeStates;
    private final StaleMessages staleMessages;

    public SweepHandler() {
        this(Wiring.inLambda());
    }

    public SweepHandler(Wiring wiring) {
        this.wiring = wiring;
        Service service = wiring.service();
        this.sweeper = service.sweeper();
        this.backlog = service.backlogSweeper();
        this.largeStates = new LargeStates(
                wiring.stack(), wiring.backend().telemetry(), wiring.backend().clock());
        Sender abandoner = service.sender((url, headers, body) -> {
            throw new IllegalStateException("The sweep sends no webhook.");
        });
        this.staleMessages =
                new StaleMessages(wiring.stack(), abandoner, wiring.backend().clock());
    }

    @Override
    public void handleRequest(InputStream event, OutputStream response, Context context) throws IOException {
        Duration budget = Duration.ofMillis(context.getRemainingTimeInMillis()).minus(RESERVE);
        long ticks =
                wiring.invoke(() -> MigrationMark.isUnderWay(wiring.backend().rows()) ? 0 : sweep(budget));
        response.write(Long.toString(ticks).getBytes(UTF_8));
    }

    private long sweep(Duration budget) {
        // Side by side, so that none starves the others, or stops them by failing.
        List<ToLongFunction<Duration>> tasks =
                List.of(sweeper::sweep, backlog::sweep, largeStates::collect, staleMessages::sweep);
        return Calls.inParallel(tasks, task -> task.applyAsLong(budget)).get(0);
    }
}
