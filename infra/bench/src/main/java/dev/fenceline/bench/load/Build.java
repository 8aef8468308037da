package dev.fenceline.bench.load;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A build of Fenceline, by the path of its {@code fenceline} command. */
public record Build(Path launcher) {
    public static final Build CHECKOUT = new Build(Scratch.ROOT.resolve("fenceline"));

    /** With its standard error passed through. */
    public ProcessBuilder command(String... arguments) {
        List<String> command = new ArrayList<>(List.of(launcher.toString()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    }
}
