package dev.fenceline.aws.testing;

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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.Output;
import software.amazon.awssdk.services.cloudformation.model.Parameter;

/**
 * The template's tables, stream, queues and buckets, created by the emulator's CloudFormation. The functions are left
 * out, but their variables and policies become outputs, so that CloudFormation resolves those too.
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
    private final SkippingClock clock = new SkippingClock();
    private final String name = Ids.random("t").substring(0, 12);
    private final Map<String, String> outputs;

    public EmulatedStack(Emulator emulator, Map<String, String> parameters) {
        this.emulator = emulator;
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

    /** That of the functions which run in this JVM. The emulator keeps the real time. */
    public SkippingClock clock() {
        return clock;
    }

    public String name() {
        return name;
    }

    public String name(Resource resource) {
        return outputs.get(resource.output());
    }

    /** Direct access, under no function's policy. */
    public Stack access(ExecutionInterceptor... interceptors) {
        return new Stack(emulator.clients(interceptors), this::name);
    }

    public Backend backend(ExecutionInterceptor... interceptors) {
        return AwsBackend.of(access(interceptors), STANDARD_ERROR, Settings.DEFAULTS, clock);
    }

    /** The value of an expression in a function's variables or policy, or null if it names nothing emulated. */
    public String resolve(JsonNode expression) {
        return expression.isValueNode() ? expression.asText() : outputs.get(outputFor(expression));
    }

    public Map<String, String> variables(Template.Function function) {
        Map<String, String> variables = new HashMap<>();
        function.variables().forEachEntry((variable, expression) -> variables.put(variable, resolve(expression)));
        return variables;
    }

    private ObjectNode emulatedPart() {
        ObjectNode template = Template.json().retain("Parameters", "Conditions", "Resources", "Outputs");
        ObjectNode resources = template.withObjectProperty("Resources");
        resources.removeIf(
                resource -> !EMULATED_TYPES.contains(resource.get("Type").asText()));
        resources.forEach(resource -> ((ObjectNode) resource).retain("Type", "Properties"));
        // moto cannot name a FIFO queue by itself.
        Template.resources("AWS::SQS::Queue")
                .keySet()
                .forEach(id ->
                        resources.withObject("/" + id + "/Properties").put("QueueName", name + "-" + id + ".fifo"));
        // Nor does it take the stream without a number of shards. On demand starts with four.
        resources.withObject("/PingStream/Properties").put("ShardCount", 4).remove("StreamModeDetails");
        ObjectNode wanted = template.withObjectProperty("Outputs").without(List.of("ApiUrl", "AlarmTopic"));
        for (JsonNode expression : expressions()) {
            wanted.putObject(outputFor(expression)).set("Value", expression);
        }
        return template;
    }

    private static List<JsonNode> expressions() {
        return Template.functions().stream()
                .flatMap(function -> Stream.concat(
                        function.variables().valueStream(),
                        function.grants().stream()
                                .filter(grant -> !grant.action().startsWith("logs:"))
                                .map(Template.Grant::resource)))
                .filter(JsonNode::isObject)
                .toList();
    }

    private static String outputFor(JsonNode expression) {
        return "Value" + Ids.derive(expression.toString());
    }
}
