package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.updates;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.local.embedded.EmbeddedServer;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.settings.Settings;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The tests of a class share one server. A webhook that fails is tried again only after an hour. */
abstract class OnEmbeddedServer extends InBrowser {
    /** Its pings are all in the past, and all still kept. */
    final LocalDate day = LocalDate.now(ZONE).minusDays(2);

    private static EmbeddedServer server;

    @BeforeAll
    static void startServer(@TempDir Path folder) throws IOException {
        Settings settings = Settings.DEFAULTS.withPrivateWebhooks().withRetryDelays(List.of(Duration.ofHours(1)));
        server = EmbeddedServer.start(folder.resolve("data"), settings, Ids.random("operator-"));
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @Override
    URI url() {
        return server.url();
    }

    @Override
    String key(Scope scope) {
        return server.keys().create(owner, scope, null).key();
    }

    /** A time of {@link #day} in the browser's zone, in epoch milliseconds. */
    long at(String time) {
        return day.atTime(LocalTime.parse(time)).atZone(ZONE).toInstant().toEpochMilli();
    }

    void send(String... pings) {
        assertThat(api("POST", "/locations", updates(pings)).get("accepted").asInt())
                .isEqualTo(pings.length);
    }

    void save(String... fences) {
        api("POST", "/fences", collection(Stream.of(fences)));
    }
}
