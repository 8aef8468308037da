package dev.fenceline.local.stack;

import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Clients;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.apigateway.ApiGatewayClient;
import software.amazon.awssdk.services.apigateway.model.ThrottleSettings;
import software.amazon.awssdk.services.kinesis.model.DescribeLimitsResponse;
import software.amazon.awssdk.services.kinesis.model.KinesisException;
import software.amazon.awssdk.services.lambda.LambdaClient;

/** What the operator's account allows in their region. Any method may throw {@link StoreUnavailableException}. */
public final class AccountQuotas implements AutoCloseable {
    public record Gateway(double requestsPerSecond, int burstRequests) {}

    /** What is still free. */
    public record Streams(int onDemandStreams, int shards) {}

    private static final Set<String> NOT_SUBSCRIBED = Set.of("SubscriptionRequiredException", "OptInRequired");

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

    /** Empty if the account may not use Kinesis at all. */
    public Optional<Streams> streams() {
        return Calls.orUnavailable(() -> {
            try {
                DescribeLimitsResponse limits = clients.kinesis().describeLimits();
                return Optional.of(new Streams(
                        limits.onDemandStreamCountLimit() - limits.onDemandStreamCount(),
                        limits.shardLimit() - limits.openShardCount()));
            } catch (KinesisException e) {
                if (NOT_SUBSCRIBED.contains(String.valueOf(e.awsErrorDetails().errorCode()))) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    @Override
    public void close() {
        clients.close();
    }
}
