package dev.fenceline.service.api.keys;

import static dev.fenceline.service.api.http.Route.Method.DELETE;
import static dev.fenceline.service.api.http.Route.Method.GET;
import static dev.fenceline.service.api.http.Route.Method.POST;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Fields;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Audited;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.audit.Action;
import dev.fenceline.service.keys.Access;
import dev.fenceline.service.keys.ApiKey;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.keys.KeyRequest;
import dev.fenceline.service.keys.Keys;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.share.ShareLinks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code /keys} and {@code /me}. */
public final class KeyRoutes {
    private record View(
            String id,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String key,

            Scope scope,
            @Nullable String assetId,
            @Nullable String fenceId,
            @Nullable String consumer,
            @Nullable String name,
            String createdAt,
            @Nullable String expiresAt) {
        static View of(ApiKey stored, @Nullable String key) {
            Long expiresAtMillis = stored.expiresAtMillis();
            return new View(
                    stored.id(),
                    key,
                    stored.scope(),
                    stored.assetId(),
                    stored.fenceId(),
                    stored.consumer(),
                    stored.name(),
                    Times.iso(stored.createdAtMillis()),
                    expiresAtMillis == null ? null : Times.iso(expiresAtMillis));
        }
    }

    private record Me(
            String owner,
            Scope scope,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String consumer) {}

    private final Keys keys;
    private final Authenticator authenticator;
    private final ShareLinks links;

    public KeyRoutes(Keys keys, Authenticator authenticator, ShareLinks links) {
        this.keys = keys;
        this.authenticator = authenticator;
        this.links = links;
    }

    public List<Route> routes() {
        return List.of(
                Route.forCustomersToo("/me", KeyRoutes::me),
                Route.write(POST, "/keys", this::create),
                Route.keyed(GET, "/keys", Scope.ADMIN, this::list),
                Route.write(DELETE, "/keys/{id}", this::revoke));
    }

    private static ApiResponse me(Call call, Visibility visibility) {
        return ApiResponse.json(
                200,
                new Me(
                        visibility.owner(),
                        call.caller().scope(),
                        visibility.isRedacted() ? visibility.consumer() : null));
    }

    private Audited create(Call call) {
        Keys.Issued draft = keys.draft(call.owner(), request(call.jsonObject()));
        if (draft.stored().access() instanceof Access.Share share) {
            links.open(draft.stored(), share);
        }
        return call.audited(Action.KEY_CREATED, List.of(draft.stored().id()), () -> {
            keys.activate(draft);
            return ApiResponse.json(201, View.of(draft.stored(), draft.key()));
        });
    }

    private static KeyRequest request(ObjectNode body) {
        var fields = new Fields(body, "scope", "asset_id", "fence_id", "consumer", "name", "expires_at");
        return new KeyRequest(
                Fields.choice("scope", requireNonNullElse(fields.text("scope"), ""), Scope.class),
                fields.id("asset_id"),
                fields.id("fence_id"),
                fields.id("consumer"),
                fields.text("name"),
                body.hasNonNull("expires_at")
                        ? Times.parse("expires_at", body.get("expires_at").asText())
                        : null);
    }

    private ApiResponse list(Call call) {
        Page<ApiKey> page = keys.list(call.owner(), Pages.requested(call.query().only("limit", "cursor")));
        return Pages.respond(page, ApiKey::id, key -> View.of(key, null));
    }

    private Audited revoke(Call call) {
        // Looked up first, so that a key which was given in place of its id never reaches the audit log.
        String id = keys.existing(call.owner(), call.id()).id();
        return call.audited(Action.KEY_REVOKED, List.of(id), () -> {
            keys.revoke(call.owner(), id);
            authenticator.forget(id);
            return ApiResponse.empty(204);
        });
    }
}
