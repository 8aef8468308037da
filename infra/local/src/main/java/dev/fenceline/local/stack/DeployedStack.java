package dev.fenceline.local.stack;

import static java.util.Objects.requireNonNull;

import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Clients;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.aws.store.AwsBackend;
import dev.fenceline.aws.store.BulkLoader;
import dev.fenceline.aws.store.S3BlobStore;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.keys.Keys;
import dev.fenceline.service.pipeline.redrive.Redrive;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.CloudFormationException;
import software.amazon.awssdk.services.cloudformation.model.DescribeStacksResponse;
import software.amazon.awssdk.services.cloudformation.model.Output;
import software.amazon.awssdk.services.cloudformation.model.Parameter;

/** A stack's storage, reached with the operator's own AWS credentials and region. */
public final class DeployedStack implements AutoCloseable {
    /** The owner as which {@code doctor} follows a ping through a stack. */
    public static final String PROBE_OWNER = "fenceline-doctor";

    private final Stack stack;
    private final Backend backend;
    private final Service service;
    private final Map<String, String> outputs;
    private final Map<String, String> parameters;

    private DeployedStack(Clients clients, Map<String, String> outputs, Map<String, String> parameters) {
        this.stack = new Stack(clients, resource -> requireNonNull(outputs.get(resource.output())));
        this.backend = AwsBackend.of(
                stack,
                new Warnings(),
                StackSetting.of(parameters),
                ServiceClock.SYSTEM,
                parameters.getOrDefault("EventBusName", ""));
        this.service = new Service(backend, null);
        this.outputs = outputs;
        this.parameters = parameters;
    }

    /** @throws Problem if there is no such stack, or it is not Fenceline's */
    public static DeployedStack open(String name) {
        var clients = new Clients();
        try {
            var described =
                    Calls.orUnavailable(() -> describe(clients, name)).stacks().get(0);
            Map<String, String> outputs =
                    described.outputs().stream().collect(Collectors.toMap(Output::outputKey, Output::outputValue));
            if (!Stream.of(Resource.values()).map(Resource::output).allMatch(outputs::containsKey)) {
                throw Problem.invalid(
                        "stack",
                        "The stack '" + name + "' is not of this release of Fenceline, or has not finished deploying.");
            }
            return new DeployedStack(
                    clients,
                    outputs,
                    described.parameters().stream()
                            .collect(Collectors.toMap(Parameter::parameterKey, Parameter::parameterValue)));
        } catch (RuntimeException e) {
            clients.close();
            throw e;
        }
    }

    public Map<String, String> parameters() {
        return parameters;
    }

    /** Empty if the stack does not give one. */
    public String apiUrl() {
        return outputs.getOrDefault("ApiUrl", "");
    }

    public Keys keys() {
        return service.keys();
    }

    Migration migration(Consumer<Migration.Standing> onProgress) {
        return new Migration(backend, new BulkLoader(stack, backend.telemetry(), backend.clock()), onProgress);
    }

    /** Puts back the batches that Lambda gave up on, and the records that the functions parked. */
    public Redrive.Result redrive() {
        Redrive.Result batches = new FailedBatches(
                        new S3BlobStore(stack, Resource.FAILED_BATCH_BUCKET),
                        new StreamRereader(stack),
                        service.redrive())
                .putBack();
        Redrive.Result parked = service.redrive().run();
        return new Redrive.Result(
                batches.redriven() + parked.redriven(),
                Stream.concat(batches.stillParked().stream(), parked.stillParked().stream())
                        .toList());
    }

    @Override
    public void close() {
        stack.clients().close();
    }

    private static DescribeStacksResponse describe(Clients clients, String name) {
        try (CloudFormationClient cloudFormation = clients.build(CloudFormationClient.builder())) {
            try {
                return cloudFormation.describeStacks(request -> request.stackName(name));
            } catch (CloudFormationException e) {
                if (!"ValidationError".equals(e.awsErrorDetails().errorCode())) {
                    throw e;
                }
                throw Problem.invalid(
                        "stack",
                        "There is no stack '" + name + "' in "
                                + cloudFormation.serviceClientConfiguration().region()
                                + ". AWS_REGION and AWS_PROFILE choose where to look.");
            }
        }
    }

    private static final class Warnings implements Telemetry {
        @Override
        public void record(Metric metric, long value) {}

        @Override
        public void warn(String message, @Nullable Throwable cause) {
            System.err.println(cause == null ? message : message + " " + cause.getMessage());
        }
    }
}
