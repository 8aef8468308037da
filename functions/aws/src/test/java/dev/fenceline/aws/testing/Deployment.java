package dev.fenceline.aws.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What CloudFormation would create from a template and its parameters, once both transforms have run. */
public final class Deployment {
    private static final PythonScript TRANSLATOR = new PythonScript("translate_template");
    private static final String DEFAULT_ROUTE = "$default";

    public static final Deployment DEFAULT = of(Map.of());

    private final JsonNode translated;

    public Deployment(JsonNode template, Map<String, String> parameters) {
        String request = Json.text(Map.of("template", template, "parameters", parameters));
        translated = Json.parseObject(TRANSLATOR.answerTo(request).getBytes(UTF_8));
        if (translated.has("error")) {
            throw new IllegalArgumentException(
                    "SAM refuses the template: " + translated.get("error").asText());
        }
    }

    /** Of the checkout's template. */
    public static Deployment of(Map<String, String> parameters) {
        return new Deployment(Template.json(), parameters);
    }

    /** Its {@code Resources} and {@code Outputs}. */
    public ObjectNode json() {
        return translated.deepCopy();
    }

    /** The properties of the resources of one type, by logical id. */
    public Map<String, JsonNode> resources(String type) {
        return Template.resourcesOf(translated, type);
    }

    /** The properties of the resource that a {@code Fn::GetAtt} names. */
    public JsonNode target(JsonNode getAtt) {
        return translated.requiredAt("/Resources/" + getAtt.at("/Fn::GetAtt/0").asText() + "/Properties");
    }

    public List<DeployedFunction> functions() {
        return resources("AWS::Lambda::Function").entrySet().stream()
                .map(function -> new DeployedFunction(this, function.getKey(), function.getValue()))
                .toList();
    }

    public DeployedFunction function(String name) {
        return functions().stream()
                .filter(function -> function.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** The properties of the event source mappings. */
    public List<JsonNode> mappings() {
        return List.copyOf(resources("AWS::Lambda::EventSourceMapping").values());
    }

    /** @param source the logical id of a stream, table or queue */
    public JsonNode mappingOf(String source) {
        return mappings().stream()
                .filter(mapping ->
                        mapping.at("/EventSourceArn/Fn::GetAtt/0").asText().equals(source))
                .findFirst()
                .orElseThrow();
    }

    /** The function whose live alias an expression names. */
    public DeployedFunction invokedBy(JsonNode expression) {
        return functions().stream()
                .filter(function -> function.isNamedBy(expression))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No live function is named by " + expression));
    }

    /** The function that API Gateway gives a request to: that of the most specific route which takes its method. */
    public DeployedFunction routeOf(String method, String path) {
        return resources("AWS::ApiGatewayV2::Api").get("Api").at("/Body/paths").properties().stream()
                .filter(route -> takesPath(route.getKey(), path))
                .sorted(Comparator.comparing((Map.Entry<String, JsonNode> route) ->
                                route.getKey().equals(DEFAULT_ROUTE))
                        .thenComparing(route -> route.getKey().contains("+}")))
                .flatMap(route -> operationFor(method, route.getValue()).stream())
                .findFirst()
                .map(operation -> invokedBy(operation.at("/x-amazon-apigateway-integration/uri")))
                .orElseThrow(() -> new IllegalArgumentException("No route takes " + method + " " + path));
    }

    private static boolean takesPath(String route, String path) {
        return route.equals(DEFAULT_ROUTE)
                || path.matches(route.replaceAll("\\{\\w+\\+}", ".*").replaceAll("\\{\\w+}", "[^/]+"));
    }

    private static Optional<JsonNode> operationFor(String method, JsonNode route) {
        return route.optional(method.toLowerCase(Locale.ROOT))
                .or(() -> route.optional("x-amazon-apigateway-any-method"));
    }
}
