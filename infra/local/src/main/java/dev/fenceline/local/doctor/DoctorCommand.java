package dev.fenceline.local.doctor;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.client.ServiceClient;
import dev.fenceline.local.stack.AccountQuotas;
import dev.fenceline.local.stack.DeployedStack;
import dev.fenceline.service.keys.Keys;
import dev.fenceline.service.keys.Scope;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fenceline doctor}. */
@Command(
        name = "doctor",
        header = "Check an AWS account before a deploy, or a stack after one.",
        description = {
            "Holds the account's quotas against the stack's parameters. With --stack, it then sends a ping of the scratch"
                    + " owner '" + Probe.OWNER
                    + "' through to the history, and names the stage that fails. It sends no webhook.",
            "It uses the usual AWS credentials and region, and fails if any check does."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  fenceline doctor",
            "  fenceline doctor --parameter-overrides MaxSenders=200 ApiBurstRequests=5000",
            "  fenceline doctor --stack fenceline"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class DoctorCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--stack", paramLabel = "NAME", description = "A deployed stack.")
    @Nullable
    String stack;

    @Option(
            names = "--parameter-overrides",
            paramLabel = "NAME=VALUE",
            arity = "1..*",
            description = "What you mean to give 'sam deploy'.")
    Map<String, String> overrides = new HashMap<>();

    @Option(names = "--url", paramLabel = "URL", description = "The stack's API, if not at its output ApiUrl.")
    @Nullable
    String url;

    @Option(names = "--wait", paramLabel = "SECONDS", description = "How long a stage may take. Default: 180.")
    int waitSeconds = 180;

    private boolean failed;

    @Override
    public Integer call() {
        if (waitSeconds < 1) {
            throw Problem.invalid("wait", "--wait must be at least 1.");
        }
        if (stack != null) {
            try (var deployed = DeployedStack.open(stack)) {
                examine(deployed);
            }
        } else if (url != null) {
            throw Problem.invalid("url", "--url needs --stack.");
        } else {
            checkQuotas(overrides, false);
        }
        return failed ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private void examine(DeployedStack deployed) {
        URI api = address(url != null ? url : deployed.apiUrl());
        Map<String, String> parameters = new HashMap<>(deployed.parameters());
        parameters.putAll(overrides);
        checkQuotas(parameters, true);

        Keys.Issued key = deployed.keys().create(Probe.OWNER, Scope.ADMIN, null);
        try {
            new Probe(new ServiceClient(api, key.key()), Duration.ofSeconds(waitSeconds)).run(this::report);
        } finally {
            deployed.keys().revoke(Probe.OWNER, key.stored().id());
        }
    }

    private void checkQuotas(Map<String, String> parameters, boolean deployed) {
        var checks = new QuotaChecks(Demand.of(parameters));
        try (var quotas = new AccountQuotas()) {
            checks.against(quotas, deployed).forEach(this::report);
        }
    }

    private void report(Finding finding) {
        failed |= finding.level() == Finding.Level.FAILED;
        spec.commandLine().getOut().println(finding.line());
    }

    private static URI address(String text) {
        if (!text.matches("https?://[\\w.:/-]+")) {
            throw Problem.invalid("url", "Give the API's http:// or https:// address with --url.");
        }
        return URI.create(text.replaceFirst("/+$", ""));
    }
}
