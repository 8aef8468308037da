package dev.fenceline.aws.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.aws.testing.DeployedFunction;
import dev.fenceline.aws.testing.Deployment;
import dev.fenceline.aws.testing.Template;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Requests reach a function's published version, so a change to the function counts only if it brings a new one. */
class StackUpdateTest {
    /** An on-demand stream would ignore its number of shards. */
    private static final Map<String, String> FIRST_DEPLOY = Map.of("StreamMode", "PROVISIONED");

    private static final List<String> SAMPLE_TEXTS =
            List.of("60", "on-call@example.com", "arn:aws:sns:us-east-1:123456789012:on-call");

    static Stream<String> parameters() {
        return Template.json().get("Parameters").propertyStream().map(Map.Entry::getKey);
    }

    @ParameterizedTest
    @MethodSource("parameters")
    void changingAParameterChangesWhatIsLive(String parameter) {
        Map<String, String> update = new HashMap<>(FIRST_DEPLOY);
        update.put(parameter, anotherValueOf(parameter));
        Deployment before = Deployment.of(FIRST_DEPLOY);
        Deployment after = Deployment.of(update);

        assertThat(after.json().get("Resources")).isNotEqualTo(before.json().get("Resources"));
        // The reverse matters too: Lambda refuses to publish a function that has not changed.
        assertThat(republished(before, after)).isEqualTo(changed(before, after));
    }

    @Test
    void changingTheConfigurationAlonePublishesEveryFunction() {
        ObjectNode template = Template.json();
        template.withObject("/Globals/Function/LoggingConfig").put("SystemLogLevel", "DEBUG");

        assertThat(republished(Deployment.DEFAULT, new Deployment(template, Map.of())))
                .hasSameSizeAs(Deployment.DEFAULT.functions());
    }

    /** AWS behaves so, and the stand-in for its transforms must not hide it. */
    @Test
    void aParameterUnderGlobalsWouldNotGoLive() {
        ObjectNode template = Template.json();
        template.withObject("/Globals/Function/Environment/Variables/EMAIL").put("Ref", "AlarmEmail");
        var before = new Deployment(template, Map.of());
        var after = new Deployment(template, Map.of("AlarmEmail", "on-call@example.com"));

        assertThat(changed(before, after)).hasSameSizeAs(after.functions());
        assertThat(republished(before, after)).isEmpty();
    }

    private static List<String> changed(Deployment before, Deployment after) {
        return differing(before, after, DeployedFunction::properties);
    }

    private static List<String> republished(Deployment before, Deployment after) {
        return differing(before, after, DeployedFunction::liveVersion);
    }

    private static List<String> differing(Deployment before, Deployment after, Function<DeployedFunction, ?> aspect) {
        return after.functions().stream()
                .filter(function -> !aspect.apply(function).equals(aspect.apply(before.function(function.name()))))
                .map(DeployedFunction::name)
                .toList();
    }

    private static String anotherValueOf(String name) {
        JsonNode parameter = Template.json().get("Parameters").get(name);
        String value = FIRST_DEPLOY.getOrDefault(name, parameter.get("Default").asText());
        Stream<String> candidates;
        if (parameter.has("AllowedValues")) {
            candidates = parameter.get("AllowedValues").valueStream().map(JsonNode::asText);
        } else if (parameter.get("Type").asText().equals("Number")) {
            candidates = Stream.of(Long.toString(Long.parseLong(value) + 1));
        } else {
            candidates = SAMPLE_TEXTS.stream()
                    .filter(text ->
                            text.matches(parameter.path("AllowedPattern").asText(".*")));
        }
        return candidates
                .filter(candidate -> !candidate.equals(value))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No sample text suits " + name));
    }
}
