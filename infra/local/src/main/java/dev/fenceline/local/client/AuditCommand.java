package dev.fenceline.local.client;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code fenceline audit}. */
@Command(
        name = "audit",
        header = "Print who changed what, newest first, one JSON object a line.",
        description = "Needs an admin key.",
        footer = {"  fenceline audit --limit 20", "  fenceline audit | grep fence.deleted"})
public final class AuditCommand extends ClientCommand {
    @Mixin
    LimitOption limit = new LimitOption();

    @Override
    void execute() {
        printItems("/audit", limit.most());
    }
}
