package dev.fenceline.bench.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.jetty.util.IO;

/** A folder for one run of the command. It is in the checkout, because the temporary folder may be in memory, where fsync is free. */
public final class Scratch implements AutoCloseable {
    static final Path ROOT = Path.of(System.getProperty("fenceline.root", "."));

    private final Path folder = Files.createTempDirectory(ROOT.resolve("infra/bench/target"), "scratch");

    public Scratch() throws IOException {}

    public Path file(String name) {
        return folder.resolve(name);
    }

    @Override
    public void close() {
        IO.delete(folder);
    }
}
