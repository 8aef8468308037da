package dev.fenceline.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.client.ServiceClient;
import java.io.IOException;
import java.net.URI;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** {@code fenceline serve} in a process of its own, with its default settings and a new data folder. */
public final class Server implements AutoCloseable {
    private final Scratch scratch = new Scratch();
    private final String key = Ids.random("bench_");
    private final Build build;
    private final Process process;
    private final URI url;
    private final ServiceClient client;

    /** @param javaOptions added to those of {@code JAVA_OPTS} */
    public Server(Build build, String... javaOptions) throws IOException {
        this.build = build;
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

    /** A client with the first key of another owner. */
    public ServiceClient clientOf(String owner) throws IOException {
        Process keys = build.command(
                        "keys", "create", "--owner=" + owner, "--scope=admin", "--data=" + scratch.file("data"))
                .start();
        String ownersKey = keys.inputReader(UTF_8).readLine();
        if (ownersKey == null) {
            throw new IOException("No key was made for " + owner + ".");
        }
        return new ServiceClient(url, ownersKey);
    }

    public void subscribe(Object subscription) {
        post("/subscriptions", Json.bytes(subscription));
    }

    /** All threads, user and system. */
    public Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** The pages of all tables and indexes, once the logs and journals, whose rows are only passing through, are empty. */
    public long storedBytes() throws IOException, InterruptedException {
        // By way of dbstat, since an earlier release has no journals.
        while (queryNumber("SELECT sum(ncell) FROM dbstat WHERE name IN ('stream', 'outboxes', 'row_journal')") > 0) {
            Thread.sleep(500);
        }
        return queryNumber("SELECT sum(pgsize) FROM dbstat");
    }

    public long queryNumber(String query) throws IOException {
        try (var database = DriverManager.getConnection(
                        "jdbc:sqlite:" + scratch.file("data/fenceline.db").toUri());
                Statement statement = database.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getLong(1);
        } catch (SQLException e) {
            throw new IOException("The server's database cannot be measured: " + e.getMessage(), e);
        }
    }

    Connection connect() throws IOException {
        return new Connection(url, key);
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
        scratch.close();
    }
}
