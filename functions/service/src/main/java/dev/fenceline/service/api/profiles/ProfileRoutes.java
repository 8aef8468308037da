package dev.fenceline.service.api.profiles;

import static dev.fenceline.service.api.http.Route.Method.PATCH;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.asset.ProfilePatch;
import dev.fenceline.formats.value.Fields;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.ValueProblem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Audited;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.HttpProblem;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.audit.Action;
import dev.fenceline.service.pipeline.ingest.OwnerGate;
import dev.fenceline.service.pipeline.ingest.ProfileEditor;
import dev.fenceline.service.port.AssetIds;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.profiles.ProfileProblem;
import dev.fenceline.service.profiles.Profiles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code PATCH /assets} and {@code PATCH /assets/{id}}. */
public final class ProfileRoutes {
    private record View(
            String id,
            @Nullable String name,
            List<String> tags,
            @JsonRawValue @Nullable String eventData,
            @Nullable Double maxSpeedKph,
            @Nullable Long offlineAfterSeconds) {
        static View of(String id, AssetProfile profile) {
            return new View(
                    id,
                    profile.name(),
                    profile.tags(),
                    profile.eventData(),
                    profile.maxSpeedKph(),
                    profile.offlineAfterSeconds());
        }
    }

    private record Receipt(int saved) {}

    private final OwnerGate gate;
    private final ProfileEditor editor;
    private final AssetStore assets;

    public ProfileRoutes(OwnerGate gate, ProfileEditor editor, AssetStore assets) {
        this.assets = assets;
        this.gate = gate;
        this.editor = editor;
    }

    public List<Route> routes() {
        return List.of(Route.write(PATCH, "/assets", this::patchMany), Route.write(PATCH, "/assets/{id}", this::patch));
    }

    private Audited patch(Call call) {
        String id = call.idToWrite(prefix -> AssetIds.anyStartsWith(assets, call.owner(), prefix));
        ObjectNode body = call.jsonObject();
        JsonNode named = body.remove("id");
        if (named != null && !Ids.read("id", named).equals(id)) {
            throw new Problem(
                    ValueProblem.INVALID_ID, "id", "The body's id is not the path's. An asset cannot be renumbered.");
        }
        var patch = onlyIfNewWhereAsked(call, new ProfilePatch(body));
        return call.audited(Action.ASSET_CHANGED, List.of(id), () -> {
            Profiles.Versioned saved = requireNonNull(
                    editor.change(call.owner(), Map.of(id, patch)).get(id));
            return ApiResponse.json(200, View.of(id, saved.profile()));
        });
    }

    /** {@code If-None-Match: *} lets the same profile through, so that the request can be repeated. */
    private static UnaryOperator<AssetProfile> onlyIfNewWhereAsked(Call call, ProfilePatch patch) {
        if (!"*".equals(call.header("if-none-match"))) {
            return patch;
        }
        AssetProfile fresh = patch.apply(AssetProfile.NONE);
        return stored -> {
            if (!stored.equals(AssetProfile.NONE) && !stored.equals(fresh)) {
                throw new Problem(
                        HttpProblem.ETAG_MISMATCH, "id", "This asset already has a profile. Nothing was changed.");
            }
            return fresh;
        };
    }

    private Audited patchMany(Call call) {
        gate.requireOpen(call.owner());
        ObjectNode body = call.jsonObject();
        Fields.refuseUnknown(body.fieldNames(), List.of("items"));
        JsonNode items = body.path("items");
        if (!items.isArray()) {
            throw new Problem(ValueProblem.WRONG_TYPE, "items", "items must be a list of profiles, each with its id.");
        }
        if (items.size() > Limits.PROFILES_PER_REQUEST) {
            throw new Problem(
                    ProfileProblem.TOO_MANY_ITEMS,
                    "items",
                    String.format(
                            Locale.ROOT,
                            "items holds more than the limit of %,d profiles per request. None was saved.",
                            Limits.PROFILES_PER_REQUEST));
        }
        Map<String, UnaryOperator<AssetProfile>> changes = new LinkedHashMap<>();
        for (int index = 0; index < items.size(); index++) {
            try {
                add(items.get(index), changes);
            } catch (Problem problem) {
                throw problem.withDetail("items[" + index + "]: " + problem.detail() + " None was saved.");
            }
        }
        return call.audited(
                Action.ASSET_CHANGED,
                List.copyOf(changes.keySet()),
                () -> ApiResponse.json(
                        200, new Receipt(editor.change(call.owner(), changes).size())));
    }

    private static void add(JsonNode item, Map<String, UnaryOperator<AssetProfile>> changes) {
        if (!(item instanceof ObjectNode fields) || !fields.hasNonNull("id")) {
            throw new Problem(ValueProblem.MISSING_FIELD, "id", "An item must be an object with an id.");
        }
        String id = Ids.read("id", fields.remove("id"));
        if (changes.put(id, new ProfilePatch(fields)) != null) {
            throw new Problem(ValueProblem.INVALID_ID, "id", "An earlier item has the same id.");
        }
    }
}
