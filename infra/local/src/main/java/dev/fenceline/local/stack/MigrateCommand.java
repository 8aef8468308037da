package dev.fenceline.local.stack;

import dev.fenceline.local.embedded.FolderCopy;
import dev.fenceline.local.embedded.ServeCommand;
import dev.fenceline.local.output.Progress;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.port.StoreUnavailableException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fenceline migrate}. */
@Command(
        name = "migrate",
        header = "Copy a stopped 'serve' into a new stack.",
        description = "It leaves the folder as it was. If it is cut short, run it again and it goes on.",
        sortOptions = false,
        footerHeading = "%nEnvironment:%n",
        footer = {
            "  FENCELINE_ADMIN_KEY  If 'serve' had it, set it, and the stack takes it too.",
            "",
            "Examples:",
            "  fenceline migrate --data ./fenceline-data --stack fenceline"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class MigrateCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--data", paramLabel = "DIR", required = true, description = "The data folder of 'serve'.")
    Path folder;

    @Option(
            names = "--stack",
            paramLabel = "NAME",
            required = true,
            description = "A new stack, reached with the usual AWS credentials and region.")
    String stackName;

    @Option(names = "--allow-other-settings", description = "Go ahead though the stack's settings are not serve's.")
    boolean allowsOtherSettings;

    @Option(
            names = "--scratch",
            paramLabel = "DIR",
            description = "Where to keep a copy of the database meanwhile (default: the temporary folder).")
    Path scratch = Path.of(System.getProperty("java.io.tmpdir"));

    private @Nullable Progress bar;

    @Override
    public Integer call() throws IOException {
        PrintWriter err = spec.commandLine().getErr();
        String adminKey = ServeCommand.adminKeyOfEnvironment();
        try (var stack = DeployedStack.open(stackName);
                var copy = FolderCopy.of(folder, scratch)) {
            Migration.Outcome outcome = migrate(stack, copy);
            if (!outcome.areSettingsKnown()) {
                err.println("An earlier release served this folder, and did not note all of its settings."
                        + " Check that the stack's parameters are the ones that it had.");
            }
            if (adminKey != null) {
                stack.keys().storeOperatorKey(Authenticator.DEFAULT_OWNER, adminKey);
                err.println("FENCELINE_ADMIN_KEY is an admin key of the stack.");
            } else {
                err.println(
                        "If serve had FENCELINE_ADMIN_KEY, run this again with it set, or the stack refuses that key.");
            }
            err.println((outcome.wasAlreadyDone() ? "The stack already holds " : "The stack now holds ") + folder
                    + ". Point devices and clients at "
                    + (stack.apiUrl().isEmpty() ? "it" : stack.apiUrl()) + " and leave serve stopped.");
        }
        return ExitCode.OK;
    }

    private Migration.Outcome migrate(DeployedStack stack, FolderCopy copy) {
        try {
            return stack.migration(this::show).run(copy, allowsOtherSettings);
        } catch (StoreUnavailableException e) {
            throw new StoreUnavailableException(
                    e.getMessage() + " Once that is mended, run the command again, and it goes on where it stopped.",
                    e);
        } finally {
            closeBar();
        }
    }

    private void show(Migration.Standing standing) {
        if (bar == null) {
            bar = Progress.of(standing.step(), standing.total());
        }
        bar.accept(standing.done());
        if (standing.done() >= standing.total()) {
            closeBar();
            PrintWriter err = spec.commandLine().getErr();
            err.printf(Locale.ROOT, "Copied %s: %,d%n", standing.step(), standing.total());
            err.flush();
        }
    }

    private void closeBar() {
        if (bar != null) {
            bar.close();
            bar = null;
        }
    }
}
