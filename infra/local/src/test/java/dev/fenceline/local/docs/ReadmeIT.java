package dev.fenceline.local.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.embedded.CommandProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the README's walk-through as written, but on free ports and with the packaged command as {@code ./fenceline}. */
class ReadmeIT {
    private static final String SECTION = "From a fence to a webhook";

    @Test
    void theWalkThroughEndsWithTheWebhookThatItShows(@TempDir Path folder) throws Exception {
        String archive = "fenceline-" + System.getProperty("fenceline.version");
        String script = String.join(
                "\n",
                "set -e",
                "tar -xzf \"$1\" && ln -s " + archive + "/bin/fenceline fenceline",
                "trap 'kill %1 %2; wait' EXIT",
                onFreePorts(String.join("", Markdown.blocks("README.md", SECTION, "sh"))),
                "for second in $(seq 180); do grep -qs geofence_exit out*.txt && break; sleep 1; done");

        try (var shell = new CommandProcess(
                folder,
                Map.of(),
                List.of(
                        "bash",
                        "-c",
                        script,
                        "bash",
                        Path.of("target", archive + ".tar.gz").toAbsolutePath().toString()))) {
            assertThat(shell.awaitExit()).as(shell.out() + shell.err()).isZero();

            List<JsonNode> webhooks = Pattern.compile("\\{\"schema_version\".*?]}}")
                    .matcher(shell.out())
                    .results()
                    .<JsonNode>map(json -> Json.parseObject(json.group().getBytes(UTF_8)))
                    .toList();
            assertThat(webhooks)
                    .extracting(event -> event.get("event_type").asText())
                    .containsExactly("enter", "exit");
            JsonNode shown = Json.MAPPER.readTree(
                    Markdown.blocks("README.md", SECTION, "json").get(0));
            var received = (ObjectNode) webhooks.get(1);
            assertThat(Instant.parse(received.replace("published_at", shown.get("published_at"))
                            .asText()))
                    .isBefore(Instant.now());
            assertThat((JsonNode) received).isEqualTo(shown);
        }
    }

    private static String onFreePorts(String commands) throws IOException {
        try (var service = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var receiver = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return commands.replaceAll("\\b8080\\b", Integer.toString(service.getLocalPort()))
                    .replaceAll("\\b9000\\b", Integer.toString(receiver.getLocalPort()));
        }
    }
}
