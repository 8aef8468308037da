package dev.fenceline.local.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.output.RecordWriter;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What the commands that call the API share. */
@Command(sortOptions = false, abbreviateSynopsis = true, footerHeading = "%nExamples:%n")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class ClientCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Mixin
    Connection connection;

    @Override
    public final void run() {
        try {
            execute();
        } catch (ServiceFailure failure) {
            throw failure.forUser("");
        } finally {
            out().flush();
        }
    }

    abstract void execute();

    final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    /** Prints a list's items, one JSON object a line. */
    final void printItems(String target, long most) {
        try (var writer = new RecordWriter<JsonNode>(out(), RecordWriter.Format.JSON, List.of())) {
            connection.open().forEachItem(target, most, writer::write);
        }
    }
}
