package dev.fenceline.local.client;

import dev.fenceline.formats.value.Problem;
import java.net.URI;
import java.net.URISyntaxException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the service is, and the key for it. */
final class Connection {
    @Option(names = "--url", paramLabel = "URL", description = "The service. Default: FENCELINE_URL.")
    @Nullable
    String url = System.getenv("FENCELINE_URL");

    @Option(
            names = "--key",
            paramLabel = "KEY",
            description = "Default: FENCELINE_KEY, which is safer, as other users can see a command's arguments.")
    @Nullable
    String key = System.getenv("FENCELINE_KEY");

    ServiceClient open() {
        if (url == null || url.isBlank()) {
            throw Problem.invalid(null, "Set FENCELINE_URL to the service's address, such as http://127.0.0.1:8080.");
        }
        if (key == null || key.isBlank()) {
            throw Problem.invalid(null, "Set FENCELINE_KEY to a key for the service.");
        }
        if (!key.strip().matches("[ -~]+")) {
            throw Problem.invalid(null, "FENCELINE_KEY holds characters that no key has.");
        }
        return new ServiceClient(base(url.strip().replaceFirst("/+$", "")), key.strip());
    }

    private static URI base(String address) {
        Problem refusal = Problem.invalid(
                null, "FENCELINE_URL must be an http:// or https:// address, with no query or user name.");
        try {
            var uri = new URI(address);
            if (!address.matches("https?://[^?#@]+") || uri.getHost() == null || uri.getPort() > 65_535) {
                throw refusal;
            }
            return uri;
        } catch (URISyntaxException e) {
            throw refusal;
        }
    }
}
