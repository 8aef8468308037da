package dev.fenceline.local.embedded;

import dev.fenceline.service.port.ServiceClock;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;

/**
 * While it is open, a thread that dies ends the process, so that its supervisor starts another. An orderly stop could
 * wait for the dead thread for ever, and a crash loses nothing, so the process is halted.
 */
public final class ThreadWatch implements AutoCloseable {
    private final Thread.@Nullable UncaughtExceptionHandler former = Thread.getDefaultUncaughtExceptionHandler();

    public ThreadWatch(PrintWriter err) {
        var log = new JsonLog(err, ServiceClock.SYSTEM);
        Thread.setDefaultUncaughtExceptionHandler((thread, cause) -> halt(log, thread, cause));
    }

    /** There may be no memory left for the message. */
    private static void halt(JsonLog log, Thread thread, Throwable cause) {
        try {
            log.error("The thread " + thread.getName() + " failed, so the server exits.", cause);
        } finally {
            Runtime.getRuntime().halt(ExitCode.SOFTWARE);
        }
    }

    @Override
    public void close() {
        Thread.setDefaultUncaughtExceptionHandler(former);
    }
}
