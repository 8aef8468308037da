package dev.fenceline.aws.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.AbstractConstruct;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** The checkout's template.yaml, in the JSON form that CloudFormation gives it. */
public final class Template {
    private static final JsonNode JSON = read();

    /** One action on one resource, which is still an expression. */
    public record Grant(String action, JsonNode resource, boolean forLambdaItself) {}

    /** @param name the logical id without "Function" */
    public record Function(String name, JsonNode properties) {
        public String handler() {
            return properties.get("Handler").asText();
        }

        public int timeoutSeconds() {
            return properties.get("Timeout").asInt();
        }

        public int memoryMegabytes() {
            return number(properties.get("MemorySize"));
        }

        public ObjectNode variables() {
            ObjectNode all = JSON.at("/Globals/Function/Environment/Variables").deepCopy();
            return all.setAll((ObjectNode) properties.at("/Environment/Variables"));
        }

        /** The properties of its event sources of one type. */
        public List<JsonNode> events(String type) {
            return properties
                    .path("Events")
                    .valueStream()
                    .filter(event -> event.get("Type").asText().equals(type))
                    .map(event -> event.get("Properties"))
                    .toList();
        }

        public JsonNode streamMapping() {
            return JSON.requiredAt("/Resources/" + name + "Mapping/Properties");
        }

        public JsonNode role() {
            return target(properties.get("Role"));
        }

        public List<Grant> grants() {
            return role().at("/Policies/0/PolicyDocument/Statement")
                    .valueStream()
                    .flatMap(statement -> oneOrMany(statement.get("Action")).stream()
                            .flatMap(action -> oneOrMany(statement.get("Resource")).stream()
                                    .map(resource -> new Grant(
                                            action.asText(),
                                            resource,
                                            statement.path("Sid").asText().startsWith("Lambda")))))
                    .toList();
        }
    }

    private Template() {}

    public static ObjectNode json() {
        return JSON.deepCopy();
    }

    /** The properties of the resources of one type, by logical id. */
    public static Map<String, JsonNode> resources(String type) {
        Map<String, JsonNode> found = new LinkedHashMap<>();
        JSON.get("Resources").forEachEntry((id, resource) -> {
            if (resource.get("Type").asText().equals(type)) {
                found.put(id, resource.get("Properties"));
            }
        });
        return found;
    }

    public static List<Function> functions() {
        return resources("AWS::Serverless::Function").entrySet().stream()
                .map(entry -> new Function(entry.getKey().replace("Function", ""), entry.getValue()))
                .toList();
    }

    public static Function function(String name) {
        return new Function(name, JSON.at("/Resources/" + name + "Function/Properties"));
    }

    /** The properties of the resource that a {@code !GetAtt} names. */
    public static JsonNode target(JsonNode getAtt) {
        return JSON.at("/Resources/" + getAtt.at("/Fn::GetAtt/0").asText() + "/Properties");
    }

    /** A literal, or the default of the parameter that it refers to. Of a choice, the one for a false condition. */
    public static int number(JsonNode value) {
        if (value.has("Fn::If")) {
            return number(value.at("/Fn::If/2"));
        }
        return (value.has("Ref") ? JSON.at("/Parameters/" + value.get("Ref").asText() + "/Default") : value).asInt();
    }

    private static List<JsonNode> oneOrMany(JsonNode value) {
        return value.isArray() ? value.valueStream().toList() : List.of(value);
    }

    private static JsonNode read() {
        try {
            return Json.MAPPER.valueToTree(
                    new Yaml(new ShortForms()).load(Files.readString(Checkout.file("template.yaml"))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads {@code !Name value} as the intrinsic function of that name. */
    private static final class ShortForms extends SafeConstructor {
        ShortForms() {
            super(new LoaderOptions());
            yamlConstructors.put(null, new AbstractConstruct() {
                @Override
                public Object construct(Node node) {
                    String name = node.getTag().getValue().substring(1);
                    Object argument = node instanceof SequenceNode list
                            ? constructSequence(list)
                            : constructScalar((ScalarNode) node);
                    return Map.of(
                            name.equals("Ref") ? name : "Fn::" + name,
                            name.equals("GetAtt") ? argument.toString().split("\\.", 2) : argument);
                }
            });
        }
    }
}
