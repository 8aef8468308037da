package dev.fenceline.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.local.demo.WebhookReceiver;
import dev.fenceline.service.delivery.Signatures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * A subscriber on one thread, which checks each webhook's standard signature. The load shares its cores with the server,
 * and a general HTTP server would take more of them for a webhook than the server does.
 */
final class Receiver implements AutoCloseable {
    private static final int MAX_REQUEST_BYTES = 16 * 1024;
    private static final int CONNECTION_BACKLOG = 1_024;
    private static final byte[] NO_CONTENT = "HTTP/1.1 204 No Content\r\n\r\n".getBytes(ISO_8859_1);

    /** A webhook as far as the load looks at it. */
    record Webhook(String eventId, String occurredAt) {}

    private record Unanswered(SocketChannel channel, Webhook webhook, long dueNanos) {}

    private final String secret = Signatures.newSecret();
    private final Consumer<Webhook> listener;
    private final Duration answerTime;
    private final Mac mac;
    private final Selector selector = Selector.open();
    private final ServerSocketChannel server = ServerSocketChannel.open();
    private final Queue<Unanswered> unanswered = new ArrayDeque<>();
    private final AtomicInteger refused = new AtomicInteger();
    private volatile boolean isClosed;

    /** @param listener is told of each webhook as it is answered, which is after {@code answerTime} however many there are */
    Receiver(Consumer<Webhook> listener, Duration answerTime) throws IOException {
        this.listener = listener;
        this.answerTime = answerTime;
        try {
            mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(Base64.getDecoder().decode(secret.substring("whsec_".length())), "HmacSHA256"));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
        server.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), CONNECTION_BACKLOG);
        server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
        var thread = new Thread(this::serve, "receiver");
        thread.setDaemon(true);
        thread.start();
    }

    WebhookReceiver.Subscription subscription() {
        return new WebhookReceiver.Subscription(
                "http://127.0.0.1:" + server.socket().getLocalPort() + "/", secret);
    }

    /** How many requests were not properly signed. */
    int refused() {
        return refused.get();
    }

    private void serve() {
        try (selector) {
            while (!isClosed) {
                long waitMillis = unanswered.isEmpty()
                        ? 0
                        : Math.max(1, (unanswered.element().dueNanos - System.nanoTime()) / 1_000_000);
                selector.select(this::attend, waitMillis);
                while (!unanswered.isEmpty() && System.nanoTime() - unanswered.element().dueNanos >= 0) {
                    answer(unanswered.remove());
                }
            }
            selector.keys().forEach(key -> drop(key.channel()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void attend(SelectionKey key) {
        try {
            if (key.channel() instanceof SocketChannel channel) {
                read(channel, (ByteBuffer) key.attachment());
            } else {
                server.accept()
                        .setOption(StandardSocketOptions.TCP_NODELAY, true)
                        .configureBlocking(false)
                        .register(selector, SelectionKey.OP_READ, ByteBuffer.allocate(MAX_REQUEST_BYTES));
            }
        } catch (IOException e) {
            drop(key.channel());
        }
    }

    private void read(SocketChannel channel, ByteBuffer buffer) throws IOException {
        if (channel.read(buffer) < 0 || !buffer.hasRemaining()) {
            throw new IOException("The connection has ended, or its request is too long.");
        }
        String request = new String(buffer.array(), buffer.arrayOffset(), buffer.position(), ISO_8859_1);
        int bodyStart = request.indexOf("\r\n\r\n") + 4;
        int bodyBytes = request.length() - bodyStart;
        if (bodyStart < 4 || bodyBytes < Integer.parseInt(between(request, "Content-Length: ", '\r'))) {
            return;
        }
        String id = between(request, "webhook-id: ", '\r');
        mac.update((id + "." + between(request, "webhook-timestamp: ", '\r') + ".").getBytes(UTF_8));
        mac.update(buffer.flip().position(bodyStart));
        if (!between(request, "webhook-signature: v1,", '\r')
                .equals(Base64.getEncoder().encodeToString(mac.doFinal()))) {
            refused.incrementAndGet();
        }
        buffer.clear();
        var webhook = new Webhook(id, between(request, "\"occurred_at\":\"", '"'));
        unanswered.add(new Unanswered(channel, webhook, System.nanoTime() + answerTime.toNanos()));
    }

    private void answer(Unanswered request) {
        listener.accept(request.webhook);
        try {
            request.channel.write(ByteBuffer.wrap(NO_CONTENT));
        } catch (IOException e) {
            drop(request.channel);
        }
    }

    private static String between(String text, String before, char after) {
        int start = text.indexOf(before) + before.length();
        return text.substring(start, text.indexOf(after, start));
    }

    private static void drop(Channel channel) {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        isClosed = true;
        selector.wakeup();
    }
}
