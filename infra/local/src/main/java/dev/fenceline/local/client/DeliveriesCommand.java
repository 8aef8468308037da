package dev.fenceline.local.client;

import static dev.fenceline.local.client.ServiceClient.withId;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.output.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fenceline deliveries}. */
@Command(
        name = "deliveries",
        header = "List webhook deliveries, or replay them.",
        description = "With no command, it lists them.",
        subcommands = {DeliveriesCommand.Listing.class, DeliveriesCommand.Replay.class},
        footer = {"  fenceline deliveries --status failed", "  fenceline deliveries replay --subscription ID"})
public final class DeliveriesCommand extends DeliveryListing {
    @Command(
            name = "list",
            header = "Print deliveries with their attempts, one JSON object a line.",
            footer = "  fenceline deliveries list --status failed --newest --limit 5")
    static final class Listing extends DeliveryListing {}

    @Command(
            name = "replay",
            header = "Send one delivery again, or all of a subscription's that failed.",
            footer = {"  fenceline deliveries replay ID", "  fenceline deliveries replay --subscription ID"})
    static final class Replay extends ClientCommand {
        @Parameters(arity = "0..1", paramLabel = "ID", description = "A delivery's id.")
        @Nullable
        String delivery;

        @Option(names = "--subscription", paramLabel = "ID", description = "Replay all of its failed deliveries.")
        @Nullable
        String subscription;

        @Override
        void execute() {
            String target = target();
            ServiceClient client = connection.open();
            long replayed = 0;
            String cursor = null;
            do {
                JsonNode answer = client.call("POST", ServiceClient.with(target, "cursor", cursor));
                replayed += answer.path("replayed").asLong();
                cursor = answer.path("next").textValue();
            } while (cursor != null);
            err().println("Queued " + Words.count(replayed, "delivery") + " again.");
        }

        private String target() {
            if (delivery != null && subscription == null) {
                return withId("/deliveries/{id}/replay", delivery);
            }
            if (subscription != null && delivery == null) {
                return withId("/subscriptions/{id}/replay", subscription);
            }
            throw Problem.invalid(null, "Give either a delivery's id or --subscription.");
        }
    }
}
