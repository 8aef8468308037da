package dev.fenceline.local.embedded.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.value.Limits;
import dev.fenceline.local.embedded.Remote;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.testing.RecordingTelemetry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SlowUploadsTest {
    private final RecordingTelemetry telemetry = new RecordingTelemetry();
    private final HttpFront front = new HttpFront(
            HttpFront.address("127.0.0.1", 0),
            "--port",
            request -> CompletableFuture.completedFuture(ApiResponse.json(200, request.body().length)),
            telemetry);
    private final List<Socket> sockets = new ArrayList<>();

    @AfterEach
    void stop() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        front.close();
        assertThat(telemetry.warnings()).isEmpty();
    }

    /** Together they promise 1.6 GB. Had a request waited for one to time out, that one could not be finished. */
    @Test
    void moreOfThemThanThreadsHoldUpNobodyAndCanStillBeFinished() throws IOException {
        int sentBytes = Exchange.SMALL_BODY_BYTES + 1;
        for (int n = 0; n < 2 * HttpFront.THREADS; n++) {
            begin("Content-Length: " + Limits.REQUEST_BYTES, sentBytes);
        }
        var other = new Remote(URI.create("http://127.0.0.1:" + front.port()), "key");

        assertThat(other.call("POST", "/", "x").body()).isEqualTo("1");
        assertThat(other.call("POST", "/", "x".repeat(1_000_000)).body()).isEqualTo("1000000");

        sockets.get(0).getOutputStream().write(new byte[Limits.REQUEST_BYTES - sentBytes]);
        assertThat(firstLine(sockets.get(0))).isEqualTo("HTTP/1.1 200 OK");
    }

    @Test
    void aBodyThatIsCutShortNeverReachesTheApi() throws IOException {
        Socket socket = begin("Content-Length: 100", 99);

        socket.shutdownOutput();

        assertThat(firstLine(socket)).isEqualTo("HTTP/1.1 400 Bad Request");
    }

    private Socket begin(String header, int bodyBytes) throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), front.port());
        sockets.add(socket);
        socket.getOutputStream().write(("POST / HTTP/1.1\r\nHost: x\r\n" + header + "\r\n\r\n").getBytes(UTF_8));
        socket.getOutputStream().write(new byte[bodyBytes]);
        return socket;
    }

    private static String firstLine(Socket socket) throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
}
