package dev.fenceline.service.api.fences;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Fields;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import dev.fenceline.formats.value.ValueProblem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Audited;
import dev.fenceline.service.api.http.Backdating;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.audit.Action;
import dev.fenceline.service.catalogue.CatalogueEditor;
import dev.fenceline.service.catalogue.EditTerms;
import dev.fenceline.service.catalogue.FenceEntry;
import dev.fenceline.service.catalogue.Restorer;
import dev.fenceline.service.catalogue.Revision;
import dev.fenceline.service.catalogue.Revisions;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.ServiceClock;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code /fences/{id}/revisions} and {@code /fences/restore}. */
public final class RevisionRoutes {
    private record View(
            int revision,
            String savedAt,
            @Nullable String effectiveFrom,
            @Nullable String keyId,
            @Nullable Object feature,
            boolean settled,

            @JsonInclude(JsonInclude.Include.NON_NULL) @JsonProperty("void") @Nullable
            Boolean isVoid,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String restoredTo) {
        static View of(Revisions.Listed listed) {
            FenceEntry entry = listed.revision().entry();
            Revision revision = entry.revision();
            boolean isRestore = revision.kind() == Revision.Kind.RESTORE;
            return new View(
                    revision.number(),
                    Times.iso(entry.updatedAtMillis()),
                    revision.isBackdated() && !isRestore ? Times.iso(revision.effectiveFromMillis()) : null,
                    revision.keyId(),
                    entry.isDeleted() ? null : Json.verbatim(listed.revision().feature()),
                    listed.isSettled(),
                    listed.isVoid() ? true : null,
                    isRestore ? Times.iso(revision.voidsFromMillis()) : null);
        }
    }

    private record RestoreAnswer(
            boolean dryRun,
            List<Restorer.Restored> items,
            @Nullable String next) {}

    private final Revisions revisions;
    private final Restorer restorer;
    private final ServiceClock clock;

    public RevisionRoutes(Revisions revisions, Restorer restorer, ServiceClock clock) {
        this.revisions = revisions;
        this.restorer = restorer;
        this.clock = clock;
    }

    public List<Route> routes() {
        return List.of(
                Route.keyed(Route.Method.GET, "/fences/{id}/revisions", Scope.READ, this::list),
                Route.write(Route.Method.POST, "/fences/restore", this::restore));
    }

    private ApiResponse list(Call call) {
        Paging paging = Pages.requested(call.query().only("limit", "cursor"));
        String after = paging.after();
        if (after != null && !after.matches("\\d{1,9}")) {
            throw Pages.badCursor();
        }
        int beforeNumber = after == null ? Integer.MAX_VALUE : Integer.parseInt(after);
        return Pages.respond(
                revisions.page(call.owner(), call.id(), beforeNumber, paging.limit()), Revisions::positionOf, View::of);
    }

    private Audited restore(Call call) {
        String after =
                requireNonNullElse(Pages.requested(call.query().only("cursor")).after(), "");
        ObjectNode body = call.jsonObject();
        Fields.refuseUnknown(body.fieldNames(), List.of("to", "id", "dry_run"));
        if (!body.hasNonNull("to")) {
            throw new Problem(
                    ValueProblem.MISSING_FIELD, "to", "to is missing. It is the time from which edits are undone.");
        }
        if (body.has("dry_run") && !body.get("dry_run").isBoolean()) {
            throw new Problem(ValueProblem.WRONG_TYPE, "dry_run", "dry_run must be true or false.");
        }
        long toMillis = Backdating.pastSecondMillis(
                "to", Times.parse("to", body.get("to").asText()), clock.nowMillis());
        String fenceId = body.has("id") ? Ids.read("id", body.get("id")) : null;
        var terms = new EditTerms(call.caller().keyId(), Revision.NOT_BACKDATED, CatalogueEditor.Precondition.NONE);
        Function<Boolean, Page<Restorer.Restored>> restore =
                isDryRun -> restorer.restore(call.owner(), toMillis, fenceId, after, isDryRun, terms);
        Page<Restorer.Restored> preview = restore.apply(true);
        boolean isDryRun = body.path("dry_run").asBoolean();
        return isDryRun || preview.items().isEmpty()
                ? Audited.nothingChanged(answer(isDryRun, preview))
                : call.audited(
                        Action.FENCE_RESTORED,
                        preview.items().stream().map(Restorer.Restored::id).toList(),
                        () -> answer(false, restore.apply(false)));
    }

    private static ApiResponse answer(boolean isDryRun, Page<Restorer.Restored> page) {
        return ApiResponse.json(200, new RestoreAnswer(isDryRun, page.items(), Pages.cursor(page.next())));
    }
}
