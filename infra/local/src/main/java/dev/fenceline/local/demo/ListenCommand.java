package dev.fenceline.local.demo;

import dev.fenceline.formats.value.Problem;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "listen",
        description = "Receive webhooks on this machine, and print those that are properly signed.",
        footerHeading = "%nExample:%n",
        footer = "  fenceline listen --port 9000 --secret my-subscription-secret")
public final class ListenCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Option(names = "--port", description = "0 takes a free one (default: ${DEFAULT-VALUE}).")
    int port = 9000;

    @Option(names = "--secret", description = "The subscription's secret (default: FENCELINE_SECRET).")
    @Nullable
    String secret = System.getenv("FENCELINE_SECRET");

    @Override
    public Integer call() throws IOException {
        if (secret == null) {
            throw Problem.invalid(null, "Give the subscription's secret with --secret or in FENCELINE_SECRET.");
        }
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        try (var receiver = new WebhookReceiver(
                port, secret, out::println, reason -> err.println("Refused a request: " + reason))) {
            err.println("Waiting for webhooks at " + receiver.subscription().callbackUrl());
            Thread.currentThread().join();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
        return 0;
    }
}
