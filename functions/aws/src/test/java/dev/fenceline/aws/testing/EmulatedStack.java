package dev.fenceline.aws.testing;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.aws.sdk.Clients;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.aws.store.AwsBackend;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.Backend;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.settings.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.Output;
import software.amazon.awssdk.services.cloudformation.model.Parameter;

/**
 * A deployment's tables, streams, queues and buckets, created by the emulator's CloudFormation. The functions are left
 * out, but what their variables, policies and mappings name becomes outputs, so that CloudFormation resolves that too.
 */
public final class EmulatedStack {
    private static final Set<String> EMULATED_TYPES =
            Set.of("AWS::DynamoDB::Table", "AWS::Kinesis::Stream", "AWS::SQS::Queue", "AWS::S3::Bucket");

    private static final Telemetry STANDARD_ERROR = new Telemetry() {
        @Override
        public void record(Metric metric, long value) {}

        @Override
        public void warn(String message, Throwable cause) {
            System.err.println(message + " " + cause);
        }
    };

    private final Emulator emulator;
    private final Deployment deployment;
    private final SkippingClock clock = new SkippingClock();
    private final String name = Ids.random("t").substring(0, 12);
    private final Map<String, String> outputs;

    public EmulatedStack(Emulator emulator, Map<String, String> parameters) {
        this.emulator = emulator;
        this.deployment = Deployment.of(parameters);
        try (Clients clients = emulator.clients();
                CloudFormationClient cloudFormation = clients.build(CloudFormationClient.builder())) {
            cloudFormation.createStack(request -> request.stackName(name)
                    .templateBody(Json.text(emulatedPart()))
                    .parameters(parameters.entrySet().stream()
                            .map(entry -> Parameter.builder()
                                    .parameterKey(entry.getKey())
                                    .parameterValue(entry.getValue())
                                    .build())
                            .toList()));
            outputs = cloudFormation
                    .waiter()
                    .waitUntilStackCreateComplete(request -> request.stackName(name))
                    .matched()
                    .response()
                    .orElseThrow()
                    .stacks()
                    .get(0)
                    .outputs()
                    .stream()
                    .collect(Collectors.toMap(Output::outputKey, Output::outputValue));
        }
    }

    /** With the template's defaults, on the shared emulator. */
    public EmulatedStack() {
        this(Emulator.shared(), Map.of());
    }

    public Emulator emulator() {
        return emulator;
    }

    public Deployment deployment() {
        return deployment;
    }

    /** That of the functions which run in this JVM. The emulator keeps the real time. */
    public SkippingClock clock() {
        return clock;
    }

    public String name() {
        return name;
    }

    public String name(Resource resource) {
        return output(resource.output());
    }

    String output(String key) {
        return requireNonNull(outputs.get(key), () -> "The stack has no output " + key);
    }

    /** Direct access, under no function's policy. */
    public Stack access(ExecutionInterceptor... interceptors) {
        return new Stack(emulator.clients(interceptors), this::name);
    }

    public Backend backend(ExecutionInterceptor... interceptors) {
        return AwsBackend.of(access(interceptors), STANDARD_ERROR, Settings.DEFAULTS, clock);
    }

    /** The value of an expression in a function's variables, policy or mapping. */
    public String resolve(JsonNode expression) {
        String value = expression.isValueNode() ? expression.asText() : outputs.get(outputFor(expression));
        if (value == null || value.contains("${")) {
            throw new IllegalArgumentException(expression + " names nothing that is emulated: " + value);
        }
        return value;
    }

    public Map<String, String> variables(DeployedFunction function) {
        Map<String, String> variables = new HashMap<>();
        function.variables().forEachEntry((variable, expression) -> variables.put(variable, resolve(expression)));
        return variables;
    }

    private ObjectNode emulatedPart() {
        ObjectNode template = deployment.json();
        // Nothing refers to them any longer, but the command line reads them back.
        template.set("Parameters", Template.json().get("Parameters"));
        ObjectNode resources = template.withObjectProperty("Resources");
        resources.removeIf(
                resource -> !EMULATED_TYPES.contains(resource.get("Type").asText()));
        resources.forEachEntry((id, resource) -> adaptToMoto(id, (ObjectNode) resource));
        ObjectNode wanted = template.withObjectProperty("Outputs");
        wanted.removeIf(output -> !resources.has(output.at("/Value/Ref").asText()));
        expressions()
                .forEach(expression -> wanted.putObject(outputFor(expression)).set("Value", expression));
        return template;
    }

    private void adaptToMoto(String id, ObjectNode resource) {
        ObjectNode properties = resource.retain("Type", "Properties").withObjectProperty("Properties");
        // It cannot name a FIFO queue by itself.
        if (properties.path("FifoQueue").asBoolean()) {
            properties.put("QueueName", name + "-" + id + ".fifo");
        }
        // Nor does it take a stream without a number of shards. On demand starts with four.
        if (properties.remove("StreamModeDetails") != null) {
            properties.put("ShardCount", properties.path("ShardCount").asInt(4));
        }
    }

    private List<JsonNode> expressions() {
        List<JsonNode> all = new ArrayList<>();
        for (DeployedFunction function : deployment.functions()) {
            function.variables().forEach(all::add);
            function.grants().stream()
                    .filter(grant -> !grant.action().startsWith("logs:"))
                    .forEach(grant -> all.add(grant.resource()));
        }
        for (JsonNode mapping : deployment.mappings()) {
            all.add(mapping.get("EventSourceArn"));
            all.addAll(mapping.findValues("Destination"));
        }
        return all.stream().filter(JsonNode::isObject).toList();
    }

    private static String outputFor(JsonNode expression) {
        return "Value" + Ids.derive(expression.toString());
    }
}
