package dev.fenceline.local.client;

import dev.fenceline.formats.value.Problem;
import picocli.CommandLine.Option;

/** How much of a list to print. */
final class LimitOption {
    @Option(names = "--limit", paramLabel = "N", description = "Stop after this many. Default: all.")
    long limit = Long.MAX_VALUE;

    long most() {
        if (limit < 1) {
            throw Problem.invalid(null, "--limit must be at least 1.");
        }
        return limit;
    }
}
