package dev.fenceline.local.client;

import dev.fenceline.formats.value.Problem;
import picocli.CommandLine.Option;

/** How much of a list to print, and from which end. */
final class ListOptions {
    @Option(names = "--newest", description = "Newest first.")
    boolean newest;

    @Option(names = "--limit", paramLabel = "N", description = "Stop after this many. Default: all.")
    long limit = Long.MAX_VALUE;

    String ordered(String target) {
        return ServiceClient.with(target, "order", newest ? "newest" : null);
    }

    long most() {
        if (limit < 1) {
            throw Problem.invalid(null, "--limit must be at least 1.");
        }
        return limit;
    }
}
