package dev.fenceline.local.client;

import dev.fenceline.local.output.Words;
import dev.fenceline.service.pipeline.redrive.Redrive;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code fenceline redrive}. */
@Command(
        name = "redrive",
        header = "Put parked records back into the pipeline.",
        description =
                "Safe to stop and to run again. It fails if any record still cannot be read, and leaves that parked.",
        footerHeading = "%nExamples:%n",
        footer = {"  fenceline redrive --stack fenceline", "  fenceline redrive --data ./fenceline-data"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class RedriveCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @ArgGroup(multiplicity = "1")
    StoreChoice store;

    @Override
    public Integer call() {
        Redrive.Result result = store.redrive();
        PrintWriter err = spec.commandLine().getErr();
        result.stillParked().forEach(record -> err.println("Still parked: " + record));
        err.println("Put back " + Words.count(result.redriven(), "record") + ".");
        return result.stillParked().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
