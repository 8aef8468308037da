package dev.fenceline.local.cli;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.eclipse.jetty.util.IO;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "install",
        description = "Copy this command to DIR/bin and DIR/lib/fenceline.",
        footerHeading = "%nExample:%n",
        footer = "  fenceline install --prefix ~/.local")
final class InstallCommand implements Callable<Integer> {
    private static final String SCRIPT = "bin/fenceline";
    private static final String JARS = "lib/fenceline";
    private static final String CLASS_ARCHIVE = "replay.jsa";

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Option(names = "--prefix", paramLabel = "DIR", required = true, description = "An earlier copy there is replaced.")
    @SuppressWarnings("NullAway.Init")
    Path prefix;

    @Override
    public Integer call() throws IOException, InterruptedException {
        String home = System.getProperty("fenceline.home");
        if (home == null) {
            throw Problem.invalid(null, "Only ./fenceline and bin/fenceline can install themselves.");
        }
        // A shell leaves the tilde of --prefix=~/.local alone.
        Path target = prefix.startsWith("~")
                ? Path.of(System.getProperty("user.home"), prefix.toString().substring(1))
                : prefix;
        try {
            install(Path.of(home), target);
        } catch (FileSystemException e) {
            throw new IOException("Cannot install there. Choose a folder that you can write to. (" + e + ")", e);
        }
        shareClasses(target);
        spec.commandLine()
                .getOut()
                .println(target.resolve(SCRIPT).toAbsolutePath().normalize());
        return 0;
    }

    /** Lets {@code replay} start sooner. Not every Java can do it, so a failure is none of the installation's. */
    private static void shareClasses(Path target) throws IOException, InterruptedException {
        new ProcessBuilder(
                        "sh",
                        target.resolve(JARS)
                                .resolve("share-classes")
                                .toAbsolutePath()
                                .toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
    }

    /** Copies first and then renames, so that a failed copy leaves an earlier installation whole. */
    private static void install(Path home, Path target) throws IOException {
        Files.createDirectories(target.resolve("bin"));
        Path staging = Files.createTempDirectory(Files.createDirectories(target.resolve("lib")), ".fenceline");
        try (Stream<Path> files = Files.list(home.resolve(JARS))) {
            Path jars = Files.createDirectory(staging.resolve("new"));
            // An archive of classes fits only the jars that it was made from, in their place.
            for (Path file : files.filter(each -> Files.isRegularFile(each) && !each.endsWith(CLASS_ARCHIVE))
                    .toList()) {
                Files.copy(file, jars.resolve(file.getFileName()));
            }
            Path script = Files.copy(home.resolve(SCRIPT), staging.resolve("script"));
            if (Files.exists(target.resolve(JARS))) {
                Files.move(target.resolve(JARS), staging.resolve("old"));
            }
            Files.move(jars, target.resolve(JARS));
            Files.move(script, target.resolve(SCRIPT), REPLACE_EXISTING);
        } finally {
            IO.delete(staging);
        }
    }
}
