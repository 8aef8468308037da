package dev.fenceline.aws.testing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A Lambda function of a deployment, and the resources that SAM and the template put around it. */
public record DeployedFunction(Deployment deployment, String logicalId, JsonNode properties) {
    private static final String ALIAS = "live";

    /** One action on one resource, which is still an expression. */
    public record Grant(String action, JsonNode resource, boolean forLambdaItself) {}

    public String name() {
        return logicalId.replace("Function", "");
    }

    public String handler() {
        return properties.get("Handler").asText();
    }

    public int timeoutSeconds() {
        return properties.get("Timeout").asInt();
    }

    public int memoryMegabytes() {
        return properties.get("MemorySize").asInt();
    }

    public JsonNode variables() {
        return properties.at("/Environment/Variables");
    }

    /** The logical id of the version that its alias points at. A deploy publishes a version only for a new id. */
    public String liveVersion() {
        return deployment
                .resources("AWS::Lambda::Alias")
                .get(aliasId())
                .requiredAt("/FunctionVersion/Fn::GetAtt/0")
                .asText();
    }

    /** The properties of the rules that invoke it. */
    public List<JsonNode> schedules() {
        return deployment.resources("AWS::Events::Rule").values().stream()
                .filter(rule -> isNamedBy(rule.at("/Targets/0/Arn")))
                .toList();
    }

    /** How long Lambda keeps an invocation of a schedule that it cannot run at once. Empty for its own six hours. */
    public Optional<Integer> maxEventAgeSeconds() {
        return deployment.resources("AWS::Lambda::EventInvokeConfig").values().stream()
                .filter(config -> config.at("/FunctionName/Ref").asText().equals(logicalId)
                        && config.get("Qualifier").asText().equals(ALIAS))
                .findFirst()
                .map(config -> config.get("MaximumEventAgeInSeconds").asInt());
    }

    public JsonNode role() {
        return deployment.target(properties.get("Role"));
    }

    public List<Grant> grants() {
        return role().at("/Policies/0/PolicyDocument/Statement")
                .valueStream()
                .flatMap(statement -> oneOrMany(statement.get("Action"))
                        .flatMap(action -> oneOrMany(statement.get("Resource"))
                                .map(resource -> new Grant(
                                        action.asText(),
                                        resource,
                                        statement.path("Sid").asText().startsWith("Lambda")))))
                .toList();
    }

    /** Whether an expression names its live alias. */
    public boolean isNamedBy(JsonNode expression) {
        String text = expression.path("Fn::Sub").asText();
        return expression.path("Ref").asText().equals(aliasId())
                || text.contains("${" + aliasId() + "}")
                || text.equals("${" + logicalId + ".Arn}:" + ALIAS);
    }

    private String aliasId() {
        return logicalId + "Alias" + ALIAS;
    }

    private static Stream<JsonNode> oneOrMany(JsonNode value) {
        return value.isArray() ? value.valueStream() : Stream.of(value);
    }
}
