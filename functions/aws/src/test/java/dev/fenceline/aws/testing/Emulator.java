package dev.fenceline.aws.testing;

import dev.fenceline.aws.sdk.Clients;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;

/** A stand-in for AWS. Its clients have dummy credentials, so they can touch no real account. */
public record Emulator(URI endpoint) {
    private static final String DUMMY = "testing";
    private static final Region REGION = Region.US_EAST_1;

    /** Held because moto ends when its standard input closes, as it does when this JVM ends. */
    private static PythonScript moto;

    private static Emulator shared;

    static {
        System.setProperty("aws.disableEc2Metadata", "true");
    }

    /** The one at {@code AWS_ENDPOINT_URL}, or else a moto of this JVM's own. */
    public static synchronized Emulator shared() {
        if (shared == null) {
            String given = System.getenv("AWS_ENDPOINT_URL");
            shared = new Emulator(URI.create(given != null ? given : "http://127.0.0.1:" + startMoto()));
        }
        return shared;
    }

    public Clients clients(ExecutionInterceptor... interceptors) {
        return new Clients(
                builder -> builder.endpointOverride(endpoint)
                        .region(REGION)
                        .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(DUMMY, DUMMY)))
                        .overrideConfiguration(builder.overrideConfiguration().toBuilder()
                                .executionInterceptors(List.of(interceptors))
                                .build()),
                // Requests queue for moto's one thread, perhaps on a busy machine.
                () -> UrlConnectionHttpClient.builder()
                        .socketTimeout(Duration.ofMinutes(2))
                        .build());
    }

    /** Points another process's SDK here. */
    public Map<String, String> variables() {
        return Map.of(
                "AWS_ENDPOINT_URL",
                endpoint.toString(),
                "AWS_REGION",
                REGION.id(),
                "AWS_ACCESS_KEY_ID",
                DUMMY,
                "AWS_SECRET_ACCESS_KEY",
                DUMMY,
                "AWS_EC2_METADATA_DISABLED",
                "true");
    }

    private static int startMoto() {
        moto = new PythonScript("moto_server");
        return Integer.parseInt(moto.readLine());
    }
}
