package dev.fenceline.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.client.ServiceClient;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;

/** {@code ./fenceline serve} in a process of its own, with its default settings and a new data folder. */
public final class Server implements AutoCloseable {
    private final Scratch scratch = new Scratch();
    private final String key = Ids.random("bench_");
    private final Process process;
    private final ServiceClient client;

    public Server() throws IOException {
        ProcessBuilder command =
                scratch.command("serve", "--port=0", "--data=" + scratch.file("data"), "--allow-private-webhooks");
        command.environment().put("FENCELINE_ADMIN_KEY", key);
        process = command.start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        String listening = process.inputReader(UTF_8).readLine();
        if (listening == null) {
            throw new IOException("The server did not start.");
        }
        client = new ServiceClient(URI.create(listening.substring(listening.indexOf("http://"))), key);
    }

    /** Returns the answer's body, or throws if it is no success. */
    public JsonNode post(String path, byte[] body) {
        return client.call("POST", path, body);
    }

    public void subscribe(Object subscription) {
        post("/subscriptions", Json.bytes(subscription));
    }

    /** All threads, user and system. */
    public Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
        scratch.close();
    }
}
