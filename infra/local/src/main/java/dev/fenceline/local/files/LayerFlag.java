package dev.fenceline.local.files;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** {@code --layer}, which serves every file of a command. */
public final class LayerFlag {
    @Option(
            names = "--layer",
            paramLabel = "NAME",
            description =
                    "The layer, sheet or file within an archive to read, where there are several. May be repeated.")
    List<String> names = new ArrayList<>();

    public List<String> names() {
        return List.copyOf(names);
    }
}
