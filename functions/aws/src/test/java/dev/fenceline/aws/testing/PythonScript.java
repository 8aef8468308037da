package dev.fenceline.aws.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A running script of infra/emulator. It ends when its standard input closes, so keep this for as long as it is needed. */
final class PythonScript {
    private final Process process;
    private final Path log;

    PythonScript(String name) {
        try {
            log = Files.createDirectories(Checkout.file(".tools")).resolve(name + ".log");
            process = new ProcessBuilder(
                            Checkout.file("infra/emulator/python").toString(),
                            Checkout.file("infra/emulator/" + name + ".py").toString())
                    .redirectError(log.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String readLine() {
        try {
            String line = process.inputReader(UTF_8).readLine();
            if (line == null) {
                throw ended(null);
            }
            return line;
        } catch (IOException e) {
            throw ended(e);
        }
    }

    synchronized String answerTo(String line) {
        try {
            BufferedWriter input = process.outputWriter(UTF_8);
            input.write(line + "\n");
            input.flush();
        } catch (IOException e) {
            throw ended(e);
        }
        return readLine();
    }

    private IllegalStateException ended(IOException cause) {
        try {
            return new IllegalStateException(
                    "The script has ended. " + log + " says:\n" + Files.readString(log), cause);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
