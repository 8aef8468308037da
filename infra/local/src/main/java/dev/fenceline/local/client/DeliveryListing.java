package dev.fenceline.local.client;

import static dev.fenceline.local.client.ServiceClient.with;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What both {@code deliveries} and {@code deliveries list} do. */
abstract class DeliveryListing extends ClientCommand {
    @Option(
            names = "--status",
            paramLabel = "STATUS",
            description = "pending, delivered, failed, dismissed or cancelled.")
    @Nullable
    String status;

    @Option(names = "--subscription", paramLabel = "ID", description = "Only this subscription's.")
    @Nullable
    String subscription;

    @Mixin
    ListOptions list = new ListOptions();

    @Override
    final void execute() {
        printItems(
                with(with(list.ordered("/deliveries"), "status", status), "subscription_id", subscription),
                list.most());
    }
}
