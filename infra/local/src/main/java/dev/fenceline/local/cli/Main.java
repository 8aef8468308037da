package dev.fenceline.local.cli;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.output.OutputFailure;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.client.AssetsCommand;
import dev.fenceline.local.client.AuditCommand;
import dev.fenceline.local.client.DeliveriesCommand;
import dev.fenceline.local.client.DistancesCommand;
import dev.fenceline.local.client.EventsCommand;
import dev.fenceline.local.client.FencesCommand;
import dev.fenceline.local.client.KeysCommand;
import dev.fenceline.local.client.PingsCommand;
import dev.fenceline.local.client.RedriveCommand;
import dev.fenceline.local.client.TracksCommand;
import dev.fenceline.local.client.TripsCommand;
import dev.fenceline.local.client.VisitsCommand;
import dev.fenceline.local.demo.DemoCommand;
import dev.fenceline.local.demo.ListenCommand;
import dev.fenceline.local.doctor.DoctorCommand;
import dev.fenceline.local.embedded.ServeCommand;
import dev.fenceline.local.replay.ReplayCommand;
import dev.fenceline.local.stack.MigrateCommand;
import java.io.FileDescriptor;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The {@code fenceline} command. A subcommand writes through {@code spec.commandLine().getOut()} and {@code getErr()},
 * and throws a {@link Problem} for unusable input.
 */
@Command(
        name = "fenceline",
        description = "Geofencing: GPS pings in, signed webhooks out.",
        synopsisSubcommandLabel = "COMMAND")
public final class Main {
    private static final String VERSION =
            requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)");

    private static final String[] EXAMPLES = {
        "  fenceline demo",
        "  fenceline serve --data ./fenceline-data",
        "  fenceline replay --fences zones.geojson --pings day.csv",
        "  fenceline fences import zones.kml --dry-run",
        "  fenceline help serve",
        "",
        "Exit status: 0 done, 1 failed, 2 bad usage or unusable input."
    };

    /** In the order of the help. */
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            ServeCommand.class,
            ListenCommand.class,
            ReplayCommand.class,
            FencesCommand.class,
            AssetsCommand.class,
            PingsCommand.class,
            EventsCommand.class,
            VisitsCommand.class,
            TripsCommand.class,
            DistancesCommand.class,
            TracksCommand.class,
            DeliveriesCommand.class,
            KeysCommand.class,
            AuditCommand.class,
            RedriveCommand.class,
            DoctorCommand.class,
            MigrateCommand.class,
            InstallCommand.class,
            CommandLine.HelpCommand.class);

    private Main() {}

    public static void main(String[] args) {
        System.exit(run(new StandardOutput(FileDescriptor.out), new StandardOutput(FileDescriptor.err), args));
    }

    /** Returns the exit status. */
    public static int run(PrintWriter out, PrintWriter err, String... args) {
        var commandLine = withCommandsFor(args)
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((misuse, given) -> explain(misuse, err))
                .setExecutionExceptionHandler((failure, command, parsed) ->
                        failure instanceof OutputFailure ? reportOutput(out, err) : report(failure, err));
        commandLine
                .getCommandSpec()
                .usageMessage()
                .footerHeading("%nExamples:%n")
                .footer(EXAMPLES);
        addHelp(commandLine);
        try {
            int status = commandLine.execute(args.length == 0 ? new String[] {"--help"} : args);
            return out.checkError() && status == ExitCode.OK ? reportOutput(out, err) : status;
        } catch (OutOfMemoryError e) {
            return report(new IllegalStateException("Out of memory. Allow more, as in JAVA_OPTS=-Xmx4g."), err);
        } finally {
            err.flush();
        }
    }

    /** Loading a command reads all its options, so where one is named, only that is loaded. */
    private static CommandLine withCommandsFor(String... args) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> args.length > 0
                        && command != CommandLine.HelpCommand.class
                        && command.getAnnotation(Command.class).name().equals(args[0]))
                .toList();
        var commandLine = new CommandLine(new Main());
        (named.isEmpty() ? COMMANDS : named).forEach(commandLine::addSubcommand);
        return commandLine;
    }

    private static void addHelp(CommandLine command) {
        if (!command.getCommandSpec().helpCommand()) {
            command.getCommandSpec().mixinStandardHelpOptions(true).version("fenceline " + VERSION);
        }
        command.getSubcommands().values().forEach(Main::addHelp);
    }

    private static int explain(ParameterException misuse, PrintWriter err) {
        err.println("fenceline: " + misuse.getMessage());
        UnmatchedArgumentException.printSuggestions(misuse, err);
        err.println("See '" + misuse.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    private static int report(Exception failure, PrintWriter err) {
        Exception cause = failure instanceof UncheckedIOException wrapper
                ? requireNonNullElse(wrapper.getCause(), failure)
                : failure;
        // The message of a file system's failure is often the bare path.
        boolean needsKind = cause.getMessage() == null || cause instanceof FileSystemException;
        err.println("fenceline: " + (needsKind ? cause.toString() : cause.getMessage()));
        return failure instanceof Problem ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }

    /** A reader such as head closes its pipe when it has enough, which is no failure. */
    private static int reportOutput(PrintWriter out, PrintWriter err) {
        return out instanceof StandardOutput real && real.isPipe() ? ExitCode.OK : report(new OutputFailure(), err);
    }
}
