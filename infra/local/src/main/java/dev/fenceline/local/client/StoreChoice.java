package dev.fenceline.local.client;

import static java.util.Objects.requireNonNull;

import dev.fenceline.local.embedded.DataFolder;
import dev.fenceline.local.stack.DeployedStack;
import dev.fenceline.service.keys.KeyRequest;
import dev.fenceline.service.keys.Keys;
import dev.fenceline.service.pipeline.redrive.Redrive;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The store that an operator's command opens directly. As an exclusive group, it has exactly one of its options set. */
final class StoreChoice {
    @Option(names = "--data", paramLabel = "DIR", required = true, description = "The data folder of 'serve'.")
    @Nullable
    Path data;

    @Option(
            names = "--stack",
            paramLabel = "NAME",
            required = true,
            description = "A deployed stack, reached with the usual AWS credentials and region.")
    @Nullable
    String stack;

    Keys.Issued createKey(String owner, KeyRequest request) {
        if (data != null) {
            try (var folder = DataFolder.open(data)) {
                return folder.keys().create(owner, request);
            }
        }
        try (var deployed = DeployedStack.open(requireNonNull(stack))) {
            return deployed.keys().create(owner, request);
        }
    }

    Redrive.Result redrive() {
        if (data != null) {
            try (var folder = DataFolder.openExisting(data)) {
                return folder.redrive();
            }
        }
        try (var deployed = DeployedStack.open(requireNonNull(stack))) {
            return deployed.redrive();
        }
    }
}
