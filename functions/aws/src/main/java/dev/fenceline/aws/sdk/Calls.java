package dev.fenceline.aws.sdk;

import dev.fenceline.formats.value.Futures;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.ThrottledException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.exception.SdkServiceException;

/** Makes blocking calls to AWS, alone or side by side. */
public final class Calls {
    static final int MAX_AT_ONCE = 32;

    private static final ExecutorService THREADS = Executors.newCachedThreadPool(task -> {
        var thread = new Thread(task, "aws-call");
        thread.setDaemon(true);
        return thread;
    });

    private Calls() {}

    /** Every refusal counts as passing, even a denied permission: once an operator mends it, nothing has been lost. */
    public static <T> T orUnavailable(Supplier<T> call) {
        try {
            return call.get();
        } catch (SdkException | UncheckedIOException e) {
            String message = "A call to AWS failed: " + e.getMessage();
            throw e instanceof SdkServiceException refusal && refusal.isThrottlingException()
                    ? new ThrottledException(message, e)
                    : new StoreUnavailableException(message, e);
        }
    }

    /**
     * Results match by position. After a failure no new call starts. No call outlives this method, because Lambda
     * freezes the process once a handler returns.
     */
    public static <T, R> List<R> inParallel(List<T> inputs, Function<T, R> call) {
        var results = new AtomicReferenceArray<R>(inputs.size());
        var next = new AtomicInteger();
        Runnable worker = () -> {
            try {
                for (int i = next.getAndIncrement(); i < inputs.size(); i = next.getAndIncrement()) {
                    T input = inputs.get(i);
                    results.set(i, orUnavailable(() -> call.apply(input)));
                }
            } finally {
                next.set(inputs.size());
            }
        };
        var workers = new CompletableFuture<?>[Math.min(inputs.size(), MAX_AT_ONCE)];
        for (int i = 0; i < workers.length; i++) {
            // The caller is the last worker, so a single call needs no other thread.
            workers[i] = CompletableFuture.runAsync(worker, i < workers.length - 1 ? THREADS : Runnable::run);
        }
        Futures.join(CompletableFuture.allOf(workers));
        return IntStream.range(0, inputs.size()).mapToObj(results::get).toList();
    }

    public static <T> List<List<T>> chunks(List<T> all, int size) {
        List<List<T>> chunks = new ArrayList<>();
        for (int from = 0; from < all.size(); from += size) {
            chunks.add(all.subList(from, Math.min(from + size, all.size())));
        }
        return chunks;
    }
}
