package dev.fenceline.service.api.keys;

import static dev.fenceline.service.api.http.Route.Method.DELETE;
import static dev.fenceline.service.api.http.Route.Method.GET;
import static dev.fenceline.service.api.http.Route.Method.POST;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fenceline.formats.value.Fields;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.keys.ApiKey;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.keys.Keys;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Page;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code /keys}. */
public final class KeyRoutes {
    private record View(
            String id,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String key,

            Scope scope,
            @Nullable String assetId,
            String createdAt) {
        static View of(ApiKey stored, @Nullable String key) {
            return new View(stored.id(), key, stored.scope(), stored.assetId(), Times.iso(stored.createdAtMillis()));
        }
    }

    private final Keys keys;
    private final Authenticator authenticator;

    public KeyRoutes(Keys keys, Authenticator authenticator) {
        this.keys = keys;
        this.authenticator = authenticator;
    }

    public List<Route> routes() {
        return List.of(
                Route.keyed(POST, "/keys", Scope.ADMIN, this::create),
                Route.keyed(GET, "/keys", Scope.ADMIN, this::list),
                Route.keyed(DELETE, "/keys/{id}", Scope.ADMIN, this::revoke));
    }

    private ApiResponse create(Call call) {
        var fields = new Fields(call.jsonObject(), "scope", "asset_id");
        Scope scope = Fields.choice("scope", requireNonNullElse(fields.text("scope"), ""), Scope.class);
        Keys.Issued issued = keys.create(call.owner(), scope, fields.id("asset_id"));
        return ApiResponse.json(201, View.of(issued.stored(), issued.key()));
    }

    private ApiResponse list(Call call) {
        Page<ApiKey> page = keys.list(call.owner(), Pages.requested(call.query().only("limit", "cursor")));
        return Pages.respond(page, ApiKey::id, key -> View.of(key, null));
    }

    private ApiResponse revoke(Call call) {
        keys.revoke(call.owner(), call.id());
        authenticator.forget(call.id());
        return ApiResponse.empty(204);
    }
}
