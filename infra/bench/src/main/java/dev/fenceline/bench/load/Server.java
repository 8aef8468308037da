package dev.fenceline.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.client.ServiceClient;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** {@code fenceline serve} in a process of its own, with its default settings and a new data folder. */
public final class Server implements AutoCloseable {
    /** Where SQLite's file header has the size of a page, and the number of free ones. */
    private static final int PAGE_SIZE_OFFSET = 16;

    private static final int FREE_PAGES_OFFSET = 36;

    private final Scratch scratch = new Scratch();
    private final String key = Ids.random("bench_");
    private final Process process;
    private final URI url;
    private final ServiceClient client;

    /** @param javaOptions added to those of {@code JAVA_OPTS} */
    public Server(Build build, String... javaOptions) throws IOException {
        ProcessBuilder command =
                build.command("serve", "--port=0", "--data=" + scratch.file("data"), "--allow-private-webhooks");
        command.environment().put("FENCELINE_ADMIN_KEY", key);
        command.environment().merge("JAVA_OPTS", String.join(" ", javaOptions), (given, ours) -> given + " " + ours);
        process = command.start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        String listening = process.inputReader(UTF_8).readLine();
        if (listening == null) {
            throw new IOException("The server did not start.");
        }
        url = URI.create(listening.substring(listening.indexOf("http://")));
        client = new ServiceClient(url, key);
    }

    /** Returns the answer's body, or throws if it is no success. */
    public JsonNode post(String path, byte[] body) {
        return client.call("POST", path, body);
    }

    public JsonNode get(String target) {
        return client.call("GET", target);
    }

    public void subscribe(Object subscription) {
        post("/subscriptions", Json.bytes(subscription));
    }

    /** All threads, user and system. */
    public Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** Stops the server, and returns the size of its database without the pages that are free for reuse. */
    public long stopAndCountBytes() throws IOException {
        stop();
        Path database = scratch.file("data/fenceline.db");
        if (Files.exists(Path.of(database + "-wal"))) {
            throw new IOException("The server did not close its database.");
        }
        try (InputStream in = Files.newInputStream(database)) {
            ByteBuffer header = ByteBuffer.wrap(in.readNBytes(FREE_PAGES_OFFSET + Integer.BYTES));
            return Files.size(database) - (long) header.getChar(PAGE_SIZE_OFFSET) * header.getInt(FREE_PAGES_OFFSET);
        }
    }

    Connection connect() throws IOException {
        return new Connection(url, key);
    }

    private void stop() {
        process.destroy();
        process.onExit().join();
    }

    @Override
    public void close() {
        stop();
        scratch.close();
    }
}
