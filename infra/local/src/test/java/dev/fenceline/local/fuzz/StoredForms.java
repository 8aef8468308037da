package dev.fenceline.local.fuzz;

import dev.fenceline.service.port.UnreadableDataException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Fuzzes every static {@code fromBytes(byte[])} and {@code decode(byte[])}, so that a new form needs no entry here. */
public final class StoredForms {
    /** Lists the readers for the fuzzer's process, whose heap is too small to search for them. */
    static final String LIST_FILE = "readers";

    private static final class Listed {
        static final List<Method> READERS = readList();
    }

    private StoredForms() {}

    static String name(Method reader) {
        return reader.getDeclaringClass().getName() + " " + reader.getName();
    }

    /** Jazzer calls this. The first byte chooses the reader. */
    public static void fuzzerTestOneInput(byte[] input) throws IllegalAccessException {
        if (input.length > 0) {
            Method reader = Listed.READERS.get(Byte.toUnsignedInt(input[0]) % Listed.READERS.size());
            read(reader, Arrays.copyOfRange(input, 1, input.length));
        }
    }

    /** Empty if it is refused, which the engine does with an IllegalArgumentException. */
    static Optional<Object> read(Method reader, byte[] stored) throws IllegalAccessException {
        try {
            reader.setAccessible(true);
            return Optional.of(reader.invoke(null, stored));
        } catch (InvocationTargetException e) {
            Class<?> refusal = name(reader).startsWith("dev.fenceline.engine")
                    ? IllegalArgumentException.class
                    : UnreadableDataException.class;
            if (refusal.isInstance(e.getCause())) {
                return Optional.empty();
            }
            throw new IllegalStateException(name(reader) + " neither reads nor refuses", e.getCause());
        }
    }

    private static List<Method> readList() {
        try {
            return Files.readAllLines(Path.of(LIST_FILE)).stream()
                    .map(StoredForms::named)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Method named(String name) {
        String[] parts = name.split(" ", 2);
        try {
            return Class.forName(parts[0]).getDeclaredMethod(parts[1], byte[].class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }
}
