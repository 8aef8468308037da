package dev.fenceline.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;

/**
 * One kept-alive connection that posts pings. The load shares its cores with the server, and a general HTTP client
 * would take more of them for a request than the server does.
 */
final class Connection implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private final Socket socket;
    private final OutputStream out;
    private final String head;
    private final byte[] answer = new byte[4_096];

    Connection(URI url, String key) throws IOException {
        socket = new Socket(url.getHost(), url.getPort());
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) TIMEOUT.toMillis());
        out = new BufferedOutputStream(socket.getOutputStream(), 16 * 1024);
        head = "POST /locations HTTP/1.1\r\nHost: " + url.getAuthority() + "\r\nAuthorization: Bearer " + key
                + "\r\nContent-Type: application/json\r\nContent-Length: ";
    }

    /** Throws unless all the pings are accepted. */
    void post(byte[] body, int pings) throws IOException {
        out.write((head + body.length + "\r\n\r\n").getBytes(ISO_8859_1));
        out.write(body);
        out.flush();
        // A receipt is one JSON object, and has no other inside it unless a ping was refused.
        int size = 0;
        while (size < answer.length && (size == 0 || answer[size - 1] != '}')) {
            int count = socket.getInputStream().read(answer, size, answer.length - size);
            if (count < 0) {
                throw new IOException("The server closed a connection.");
            }
            size += count;
        }
        String text = new String(answer, 0, size, ISO_8859_1);
        if (!text.startsWith("HTTP/1.1 202") || !text.contains("{\"accepted\":" + pings + ",")) {
            throw new IOException("Not every ping was accepted: " + text);
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
