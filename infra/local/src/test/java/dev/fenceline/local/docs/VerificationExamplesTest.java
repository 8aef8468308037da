package dev.fenceline.local.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.embedded.CommandProcess;
import dev.fenceline.service.testing.PipelineFixture;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs each example of the webhooks page on a real webhook, an altered one and a stale one. */
class VerificationExamplesTest extends PipelineFixture {
    private static final Map<String, String> CALLERS = Map.of(
            "python", """
            import json, os, sys
            print(*(str(verify(sys.argv[1], each["headers"], each["body"].encode())).lower() for each in json.loads(os.environ["REQUESTS"])))
            """,
            "js", """
            console.log(JSON.parse(process.env.REQUESTS).map((each) => verify(process.argv[2], each.headers, Buffer.from(each.body))).join(" "));
            """,
            "java", """
            class Caller {
                public static void main(String[] args) throws Exception {
                    for (var each : new com.fasterxml.jackson.databind.ObjectMapper().readTree(System.getenv("REQUESTS"))) {
                        var headers = new java.util.HashMap<String, List<String>>();
                        each.get("headers").forEachEntry((name, value) -> headers.put(name, List.of(value.asText())));
                        System.out.print(Verifier.verify(args[0], headers, each.get("body").asText()) + " ");
                    }
                }
            }
            """);

    private record Request(Map<String, String> headers, String body) {}

    @ParameterizedTest
    @CsvSource({"python,verify.py,python3", "js,verify.mjs,node", "java,Caller.java,java"})
    void acceptsOnlyTheRealOne(String language, String file, String program, @TempDir Path folder) throws Exception {
        addFence("yard", 0, "'name':'Cour n° 1'");
        clock.sleep(System.currentTimeMillis() - 3_600_000 - clock.nowMillis());
        moveTo(0);
        clock.advance(Duration.ofHours(1));
        api.ok("PATCH", subscriptionPath, "{'rotate_secret':true}");
        moveTo(Samples.NOWHERE);
        TestService.Webhook stale = test.webhooks.get(0);
        TestService.Webhook real = test.webhooks.get(1);
        List<Request> requests = List.of(
                new Request(real.headers(), real.body()),
                new Request(real.headers(), real.body().replace("van", "bus")),
                new Request(stale.headers(), stale.body()),
                new Request(Map.of(), real.body()));

        String example =
                Markdown.blocks("docs/webhooks.md", "Verifying", language).get(0);
        // A Java source file runs its first class, so there the caller goes before the example's own.
        Files.writeString(
                folder.resolve(file),
                language.equals("java")
                        ? example.replace("class Verifier", CALLERS.get(language) + "class Verifier")
                        : example + CALLERS.get(language));
        Map<String, String> environment = Map.of(
                "CLASSPATH",
                System.getProperty("java.class.path"),
                "REQUESTS",
                Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(requests));
        String executable = program.equals("java")
                ? Path.of(System.getProperty("java.home"), "bin", "java").toString()
                : program;

        try (var process = new CommandProcess(
                folder,
                environment,
                List.of(executable, file, subscription.get("secret").asText()))) {
            assertThat(process.awaitExit()).as(process.err()).isZero();
            assertThat(process.out().strip()).isEqualTo("true false false false");
        }
    }
}
