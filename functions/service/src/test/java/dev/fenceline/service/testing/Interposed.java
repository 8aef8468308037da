package dev.fenceline.service.testing;

import dev.fenceline.service.Backend;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.port.RowStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;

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

    public static <T> T port(Class<T> type, T real, Consumer<String> beforeCall) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            beforeCall.accept(method.getName());
            try {
                return method.invoke(real, args);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }
}
