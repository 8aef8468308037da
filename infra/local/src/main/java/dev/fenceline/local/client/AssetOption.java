package dev.fenceline.local.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Ids;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whose tracks a command reads: one asset's, or those of all, also if they have expired. */
final class AssetOption {
    @Option(names = "--asset", paramLabel = "ID", description = "Only this asset's.")
    @Nullable
    String asset;

    /**
     * Passes on the items of a list that each asset has, with that asset's id.
     *
     * @param list a target with {@code {id}} in its path
     */
    void forEachItem(ServiceClient client, String list, BiConsumer<String, JsonNode> action) {
        Consumer<String> read = id ->
                client.forEachItem(ServiceClient.withId(list, id), Long.MAX_VALUE, item -> action.accept(id, item));
        if (asset != null) {
            read.accept(Ids.check("--asset", asset));
        } else {
            client.forEachItem(
                    "/assets?expired=true",
                    Long.MAX_VALUE,
                    listed -> read.accept(listed.path("id").asText()));
        }
    }
}
