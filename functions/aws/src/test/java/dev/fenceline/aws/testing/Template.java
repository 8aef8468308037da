package dev.fenceline.aws.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.AbstractConstruct;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** The checkout's template.yaml as it is written, in JSON. {@link Deployment} has what a deploy makes of it. */
public final class Template {
    private static final JsonNode JSON = read();

    private Template() {}

    public static ObjectNode json() {
        return JSON.deepCopy();
    }

    /** The properties of the resources of one type, by logical id. */
    public static Map<String, JsonNode> resources(String type) {
        return resourcesOf(JSON, type);
    }

    static Map<String, JsonNode> resourcesOf(JsonNode template, String type) {
        Map<String, JsonNode> found = new LinkedHashMap<>();
        template.get("Resources").forEachEntry((id, resource) -> {
            if (resource.get("Type").asText().equals(type)) {
                found.put(id, resource.get("Properties"));
            }
        });
        return found;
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
