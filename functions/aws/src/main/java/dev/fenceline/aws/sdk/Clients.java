package dev.fenceline.aws.sdk;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.core.retry.RetryMode;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.utils.Lazy;

/**
 * The SDK's clients, each built at its first use. So a function pays only for those it needs, and a snapshot holds no
 * connection or credential. Thread-safe.
 */
public final class Clients implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(6);

    static {
        // Kinesis then speaks JSON like the others, which loads less code and suits every emulator.
        System.setProperty(SdkSystemSetting.CBOR_ENABLED.property(), "false");
        // By default the JDK keeps five idle connections, for five seconds.
        System.setProperty("http.maxConnections", Integer.toString(Calls.MAX_AT_ONCE));
        System.setProperty("http.keepAlive.time.server", "50");
    }

    private final Consumer<AwsClientBuilder<?, ?>> adjust;
    private final Lazy<SdkHttpClient> http;
    private final Lazy<DynamoDbClient> dynamo = new Lazy<>(() -> build(DynamoDbClient.builder()));
    private final Lazy<KinesisClient> kinesis = new Lazy<>(() -> build(KinesisClient.builder()));
    private final Lazy<SqsClient> sqs = new Lazy<>(() -> build(SqsClient.builder()));
    private final Lazy<EventBridgeClient> eventBridge = new Lazy<>(() -> build(EventBridgeClient.builder()));
    // An emulator has no host name for each bucket.
    private final Lazy<S3Client> s3 =
            new Lazy<>(() -> build(S3Client.builder().forcePathStyle(System.getenv("AWS_ENDPOINT_URL") != null)));

    /** Takes region, credentials and endpoint from the SDK's usual places. */
    public Clients() {
        this(builder -> {});
    }

    public Clients(Consumer<AwsClientBuilder<?, ?>> adjust) {
        this(
                adjust,
                () -> UrlConnectionHttpClient.builder()
                        .connectionTimeout(CONNECT_TIMEOUT)
                        .socketTimeout(READ_TIMEOUT)
                        .build());
    }

    public Clients(Consumer<AwsClientBuilder<?, ?>> adjust, Supplier<SdkHttpClient> http) {
        this.adjust = adjust;
        this.http = new Lazy<>(http);
    }

    public DynamoDbClient dynamo() {
        return dynamo.getValue();
    }

    public KinesisClient kinesis() {
        return kinesis.getValue();
    }

    public SqsClient sqs() {
        return sqs.getValue();
    }

    public EventBridgeClient eventBridge() {
        return eventBridge.getValue();
    }

    public S3Client s3() {
        return s3.getValue();
    }

    /** A client of any service, set up like these. The caller closes it. */
    public <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C build(B builder) {
        builder.httpClient(http.getValue());
        builder.overrideConfiguration(configuration -> configuration.retryStrategy(RetryMode.STANDARD));
        adjust.accept(builder);
        return builder.build();
    }

    @Override
    public void close() {
        for (Lazy<?> client : List.of(dynamo, kinesis, sqs, eventBridge, s3, http)) {
            // Closing a Lazy would build it first.
            if (client.hasValue()) {
                client.close();
            }
        }
    }
}
