package dev.fenceline.service.testing;

import dev.fenceline.service.Backend;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.RowRange;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs a test's code just before each call of a port, to crash there or to let something else happen. */
public final class Interposed {
    private Interposed() {}

    /** @param beforeCall is given the name of each method called on the stream, the rows or the blobs */
    public static Backend backend(Backend real, Consumer<String> beforeCall) {
        return new Backend(
                port(RecordStream.class, real.stream(), beforeCall),
                real.assets(),
                port(RowStore.class, real.rows(), beforeCall),
                port(BlobStore.class, real.blobs(), beforeCall),
                real.queue(),
                real.telemetry(),
                real.clock(),
                real.settings());
    }

    /** @param beforeCall is given the name of each method called on the assets */
    public static Backend assets(Backend real, Consumer<String> beforeCall) {
        return new Backend(
                real.stream(),
                port(AssetStore.class, real.assets(), beforeCall),
                real.rows(),
                real.blobs(),
                real.queue(),
                real.telemetry(),
                real.clock(),
                real.settings());
    }

    /** @param beforeWrite is given each write of a batch of rows, before any is made */
    public static Backend beforeRowWrites(Backend real, Consumer<RowWrite> beforeWrite) {
        return beforeRowCalls(real, RowWrite.class, beforeWrite);
    }

    public static Backend beforeRangeReads(Backend real, Consumer<RowRange> beforeRead) {
        return beforeRowCalls(real, RowRange.class, beforeRead);
    }

    /** For the calls whose first argument is a {@code T}, or a list of them. */
    private static <T> Backend beforeRowCalls(Backend real, Class<T> type, Consumer<T> before) {
        return new Backend(
                real.stream(),
                real.assets(),
                watched(
                        RowStore.class,
                        real.rows(),
                        (name, args) -> Stream.ofNullable(args)
                                .flatMap(all -> all[0] instanceof List<?> list ? list.stream() : Stream.of(all[0]))
                                .filter(type::isInstance)
                                .map(type::cast)
                                .forEach(before)),
                real.blobs(),
                real.queue(),
                real.telemetry(),
                real.clock(),
                real.settings());
    }

    public static <T> T port(Class<T> type, T real, Consumer<String> beforeCall) {
        return watched(type, real, (name, args) -> beforeCall.accept(name));
    }

    private static <T> T watched(Class<T> type, T real, BiConsumer<String, Object[]> beforeCall) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            beforeCall.accept(method.getName(), args);
            try {
                return method.invoke(real, args);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }
}
