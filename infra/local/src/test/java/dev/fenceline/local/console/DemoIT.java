package dev.fenceline.local.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import dev.fenceline.local.cli.Main;
import dev.fenceline.local.embedded.CommandProcess;
import dev.fenceline.service.keys.Scope;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The demo, run as a command and watched through the link that it prints. */
class DemoIT extends InBrowser {
    private static CommandProcess demo;
    private static URI link;

    @BeforeAll
    static void startDemo(@TempDir Path folder) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        demo = new CommandProcess(
                folder,
                Map.of(),
                List.of(
                        java,
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "demo",
                        "--port=0"));
        link = URI.create(demo.awaitOutput("(http://\\S+#key=\\S+)\n"));
    }

    @AfterAll
    static void stopDemo() {
        if (demo != null) {
            demo.close();
        }
    }

    @Override
    URI url() {
        return URI.create("http://" + link.getAuthority());
    }

    @Override
    String key(Scope scope) {
        return link.getFragment().substring("key=".length());
    }

    @Test
    void theVanInTheTunnelGetsItsVisitFromACorrection() throws IOException {
        page.navigate(link.toString());
        assertThat(rows("Fences in view").getByText("Tunnel dock")).isVisible();
        screenshot("demo");

        demo.awaitOutput("(correction +van-3 +Tunnel dock +late pings reveal a missed visit of \\d+ s)");
        assertThat(demo.out()).doesNotContainPattern("(enter|exit) +van-3");
        assertThat(demo.err()).contains("van-3 drives into a tunnel");

        tab("Events").click();
        field("Type").selectOption("correction");
        rows("Events")
                .filter(new Locator.FilterOptions().setHasText("van-3"))
                .getByText("visit added")
                .first()
                .click();
        expectText("revealed a visit that had been missed");
        button("See the asset’s day").click();
        assertThat(field("Tunnel dock").locator(".corrected").first()).isVisible();
        assertThat(field("Chosen ping").locator(".card").first()).containsText("so the asset enters");
    }

    @Test
    void theMendedFenceGetsTheVisitThatItMissed() throws Exception {
        demo.awaitOutput("(correction +van-1 +Car wash +fence edits reveal a missed visit of \\d+ s)");

        assertThat(demo.err()).contains("Car wash was drawn a block too far south");
    }
}
