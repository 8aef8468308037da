package dev.fenceline.formats.value;

import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Failures of the process itself, for which no data is to blame. */
public final class Faults {
    private static final int MAX_CAUSES = 20;

    private Faults() {}

    /** A lack of memory, or a class that could not be loaded, however a library has wrapped it. */
    public static Optional<Error> ofTheJvm(@Nullable Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .filter(cause -> cause instanceof OutOfMemoryError || cause instanceof LinkageError)
                .map(Error.class::cast)
                .findFirst();
    }

    /** Treats a failure as if it had ended this thread, where throwing it would not. */
    public static void reportAsUncaught(Throwable failure) {
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    }
}
