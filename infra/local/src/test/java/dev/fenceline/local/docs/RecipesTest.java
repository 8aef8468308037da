package dev.fenceline.local.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Makes each recipe's requests on the day that the page names. A request is made at the time of its latest ping. */
class RecipesTest {
    private static final String PAGE = "docs/recipes.md";
    private static final Instant MIDNIGHT = Instant.parse("2024-05-20T00:00:00Z");
    private static final Pattern REQUEST = Pattern.compile("api (\\w+) '?([^\\s']+)'?(?: '([^']*)')?\n");
    private static final Comparator<JsonNode> BY_VALUE = (one, other) ->
            one.equals(other) || (one.isNumber() && other.isNumber() && one.asDouble() == other.asDouble()) ? 0 : 1;

    private final TestService test = new TestService();

    static List<String> recipes() throws IOException {
        return Files.readAllLines(Markdown.ROOT.resolve(PAGE)).stream()
                .filter(line -> line.startsWith("## "))
                .map(line -> line.substring("## ".length()))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("recipes")
    void endsWithTheResultThatItShows(String recipe) throws IOException {
        String script = Markdown.blocks(PAGE, recipe, "sh").get(0);
        List<MatchResult> requests = REQUEST.matcher(script).results().toList();
        assertThat(REQUEST.matcher(script).replaceAll("")).isEmpty();
        test.memory.clock.sleep(MIDNIGHT.toEpochMilli() - test.memory.clock.nowMillis());

        for (MatchResult request : requests.subList(0, requests.size() - 1)) {
            Json.parseObject(request.group(3).getBytes(UTF_8))
                    .findValuesAsText("ts")
                    .forEach(time -> passUntil(Times.parse("ts", time)));
            JsonNode answer = test.admin.ok(request.group(1), request.group(2), request.group(3));
            assertThat(answer.path("warnings")).isEmpty();
            assertThat(answer.path("rejected")).isEmpty();
        }
        passUntil(MIDNIGHT.plus(Duration.ofHours(12)).toEpochMilli());

        List<JsonNode> items =
                test.admin.items(requests.get(requests.size() - 1).group(2));
        JsonNode shown =
                Json.MAPPER.readTree(Markdown.blocks(PAGE, recipe, "json").get(0));
        assertThat(items).hasSize(shown.size());
        for (int i = 0; i < shown.size(); i++) {
            JsonNode item = items.get(i);
            shown.get(i)
                    .forEachEntry((name, value) -> assertThat(value.equals(BY_VALUE, item.path(name)))
                            .as("%s is %s in %s", name, value, item)
                            .isTrue());
        }
    }

    private void passUntil(long timeMillis) {
        test.pass(Duration.ofMillis(timeMillis - test.memory.clock.nowMillis()), Duration.ofMinutes(1));
    }
}
