package dev.fenceline.service.api.fences;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.OnExpiry;
import dev.fenceline.engine.TriggerOn;
import dev.fenceline.formats.fence.FenceWarning;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.ETags;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.catalogue.FenceEntry;
import dev.fenceline.service.catalogue.FenceFinder;
import dev.fenceline.service.catalogue.Saved;
import dev.fenceline.service.catalogue.StoredFence;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.Page;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** The answers of the fence routes. */
final class FenceAnswers {
    private static final int MAX_WARNINGS = 1_000;

    private record WarningView(String fenceId, String code, String message) {}

    private record SavedFences(List<Object> items, List<WarningView> warnings) {}

    private record BareFeature(String type, String id) {}

    private record Defaults(
            boolean active,
            TriggerOn triggerOn,
            double enterMarginMeters,
            double exitMarginMeters,
            BigDecimal debounceSeconds,
            boolean detectCross,
            OnExpiry onExpiry) {}

    private FenceAnswers() {}

    static String etag(FenceEntry entry) {
        return ETags.of(Json.bytes(List.of(entry.version(), entry.featureDigest())));
    }

    /** A customer gets no ETag, which would tell when something that it cannot see has changed. */
    static ApiResponse one(StoredFence fence, Visibility visibility) {
        return visibility.isRedacted()
                ? ApiResponse.json(200, shown(fence, visibility))
                : ApiResponse.json(200, Json.verbatim(fence.feature())).withHeader("ETag", etag(fence.entry()));
    }

    static ApiResponse page(Page<FenceFinder.Found> page, Visibility visibility) {
        return Pages.respond(page, FenceFinder.Found::position, found -> {
            if (found.distanceMeters() != null) {
                return shown(found.fence(), visibility).put("distance_meters", found.distanceMeters());
            }
            return visibility.isRedacted()
                    ? shown(found.fence(), visibility)
                    : Json.verbatim(found.fence().feature());
        });
    }

    /** Lambda cannot return more than 6 MB, so the answer to a very large save shortens its items and warnings. */
    static ApiResponse saved(List<Saved> saved) {
        boolean fits = saved.stream().mapToLong(each -> each.feature().length).sum() <= Limits.PAGE_BYTES;
        List<Object> items = saved.stream()
                .<Object>map(each -> fits
                        ? Json.verbatim(each.feature())
                        : new BareFeature("Feature", each.draft().id()))
                .toList();
        ApiResponse response = ApiResponse.json(200, new SavedFences(items, warnings(saved)));
        return saved.size() == 1
                ? response.withHeader("ETag", etag(saved.get(0).stored().entry()))
                : response;
    }

    static ApiResponse defaults(FenceRules rules) {
        return ApiResponse.json(
                200,
                new Defaults(
                        true,
                        rules.triggerOn(),
                        rules.enterMarginMeters(),
                        rules.exitMarginMeters(),
                        Times.seconds(rules.debounceMillis()),
                        rules.detectCross(),
                        rules.onExpiry()));
    }

    private static ObjectNode shown(StoredFence fence, Visibility visibility) {
        return visibility.isRedacted() ? fence.redactedFeature() : StoredJson.read(fence.feature(), ObjectNode.class);
    }

    private static List<WarningView> warnings(List<Saved> saved) {
        List<WarningView> all = saved.stream()
                .flatMap(each -> each.warnings().stream()
                        .map(warning -> new WarningView(
                                each.draft().id(), warning.code().text(), warning.message())))
                .toList();
        List<WarningView> shown = new ArrayList<>(all.subList(0, Math.min(all.size(), MAX_WARNINGS)));
        if (all.size() > MAX_WARNINGS) {
            shown.add(new WarningView(
                    all.get(MAX_WARNINGS).fenceId(),
                    FenceWarning.WARNINGS_LEFT_OUT.text(),
                    (all.size() - MAX_WARNINGS) + " more warnings, from this fence on, are left out."));
        }
        return shown;
    }
}
