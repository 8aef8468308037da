package dev.fenceline.service.api.audit;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.audit.AuditEntry;
import dev.fenceline.service.audit.AuditLog;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Paging;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code /audit}. */
public final class AuditRoutes {
    private record View(
            String at,
            @Nullable String keyId,
            @Nullable String keyName,
            String action,
            List<String> ids,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean uncertain) {
        static View of(AuditEntry entry) {
            return new View(
                    Times.iso(entry.atMillis()),
                    entry.keyId(),
                    entry.keyName(),
                    entry.action().text(),
                    entry.ids(),
                    entry.uncertain());
        }
    }

    private final AuditLog log;

    public AuditRoutes(AuditLog log) {
        this.log = log;
    }

    public List<Route> routes() {
        return List.of(Route.keyed(Route.Method.GET, "/audit", Scope.ADMIN, this::list));
    }

    private ApiResponse list(Call call) {
        Paging paging = Pages.requested(call.query().only("limit", "cursor"));
        return Pages.respond(
                log.page(call.owner(), paging), AuditLog.Listed::position, listed -> View.of(listed.entry()));
    }
}
