package dev.fenceline.local.stack;

import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Clients;
import software.amazon.awssdk.services.apigateway.ApiGatewayClient;
import software.amazon.awssdk.services.apigateway.model.ThrottleSettings;
import software.amazon.awssdk.services.kinesis.model.DescribeLimitsResponse;
import software.amazon.awssdk.services.lambda.LambdaClient;

/** What the operator's account allows in their region. Any method may throw {@link StoreUnavailableException}. */
public final class AccountQuotas implements AutoCloseable {
    public record Gateway(double requestsPerSecond, int burstRequests) {}

    /** What is still free. */
    public record Streams(int onDemandStreams, int shards) {}

    private final Clients clients = new Clients();

    /** The functions that may run at once, less what other functions have reserved. */
    public int lambdaConcurrency() {
        return Calls.orUnavailable(() -> {
            try (LambdaClient lambda = clients.build(LambdaClient.builder())) {
                return lambda.getAccountSettings().accountLimit().unreservedConcurrentExecutions();
            }
        });
    }

    public Gateway gateway() {
        return Calls.orUnavailable(() -> {
            try (ApiGatewayClient gateway = clients.build(ApiGatewayClient.builder())) {
                ThrottleSettings throttle = gateway.getAccount().throttleSettings();
                return new Gateway(throttle.rateLimit(), throttle.burstLimit());
            }
        });
    }

    public Streams streams() {
        DescribeLimitsResponse limits =
                Calls.orUnavailable(() -> clients.kinesis().describeLimits());
        return new Streams(
                limits.onDemandStreamCountLimit() - limits.onDemandStreamCount(),
                limits.shardLimit() - limits.openShardCount());
    }

    @Override
    public void close() {
        clients.close();
    }
}
