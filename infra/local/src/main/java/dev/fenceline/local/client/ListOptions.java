package dev.fenceline.local.client;

import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How much of a list to print, and from which end. */
final class ListOptions {
    @Option(names = "--newest", description = "Newest first.")
    boolean newest;

    @Mixin
    LimitOption limit = new LimitOption();

    String ordered(String target) {
        return ServiceClient.with(target, "order", newest ? "newest" : null);
    }

    long most() {
        return limit.most();
    }
}
