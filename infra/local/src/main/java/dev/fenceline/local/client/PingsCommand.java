package dev.fenceline.local.client;

import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.pingfile.PingFile;
import dev.fenceline.local.files.LayerFlag;
import dev.fenceline.local.files.PingFlags;
import dev.fenceline.local.output.Words;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code fenceline pings}. */
@Command(
        name = "pings",
        header = "Send a file of pings to the service.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = PingsCommand.Send.class,
        footerHeading = "%nExamples:%n",
        footer = "  fenceline pings send day.csv")
public final class PingsCommand {
    private PingsCommand() {}

    @Command(
            name = "send",
            header = "Send a file's pings, in order of time.",
            description =
                    "They cause real events and webhooks; 'fenceline replay' only shows what would happen. Sending"
                            + " a file again causes no new event.",
            footer = {
                "  fenceline pings send day.csv",
                "  fenceline pings send log.csv --asset van-7 --timezone Europe/Berlin"
            })
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Send extends ClientCommand {
        @Parameters(paramLabel = "FILE", description = PingFlags.FORMATS)
        Path path;

        @Mixin
        LayerFlag layers;

        @Mixin
        PingFlags flags;

        @Override
        void execute() {
            ServiceClient client = connection.open();
            PingFile file = flags.read(path, layers, false, err());
            long accepted;
            try {
                accepted = new PingUpload(client, file).run();
            } finally {
                PingFlags.printRefusals(file.refusals(), err());
            }
            if (accepted == 0) {
                throw FileProblem.NO_USABLE_PING.refusal(path + ": The service refused every ping.");
            }
            err().println(Words.count(accepted, "ping") + " accepted, "
                    + Words.count(file.refusals().count(), "ping") + " refused.");
        }
    }
}
