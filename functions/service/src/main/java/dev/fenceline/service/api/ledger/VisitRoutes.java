package dev.fenceline.service.api.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.formats.output.RecordWriter;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.tracks.LedgerProblem;
import dev.fenceline.service.visits.VisitLists;
import dev.fenceline.service.visits.VisitTotals;
import dev.fenceline.service.visits.VisitView;
import dev.fenceline.service.visits.Visits;
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** {@code /visits} and {@code /visits/totals}. */
public final class VisitRoutes {
    private static final int MAX_VISITS_SUMMED = 200_000;
    private static final String NARROW_IT =
            " Narrow it with asset_id, fence_id, since or until, or use 'fenceline visits'.";

    private final VisitLists visits;

    public VisitRoutes(VisitLists visits) {
        this.visits = visits;
    }

    public List<Route> routes() {
        return List.of(
                Route.keyed(Route.Method.GET, "/visits", Scope.READ, this::list),
                Route.keyed(Route.Method.GET, "/visits/totals", Scope.READ, this::totals));
    }

    private ApiResponse list(Call call) {
        Query query = call.query().only("asset_id", "fence_id", "since", "until", "format", "limit", "cursor");
        Visits.Filter filter = filter(query);
        Paging paging = Pages.requested(query);
        if (wantsCsv(query)) {
            return csv("visits", VisitColumns.VISITS, write -> forEach(call, filter, write));
        }
        return Pages.respond(
                visits.page(call.owner(), filter, paging), VisitLists.Listed::position, VisitLists.Listed::view);
    }

    private ApiResponse totals(Call call) {
        Query query = call.query()
                .only("by", "timezone", "asset_id", "fence_id", "since", "until", "format", "limit", "cursor");
        Visits.Filter filter = filter(query);
        Paging paging = Pages.requested(query);
        boolean wantsCsv = wantsCsv(query);
        var totals = new VisitTotals(
                requireNonNullElse(query.choice("by", VisitTotals.By.class), VisitTotals.By.DAY),
                VisitTotals.zone("timezone", query.get("timezone")),
                filter.sinceMillis(),
                filter.untilMillis());
        forEach(call, filter, totals::add);
        if (wantsCsv) {
            return csv("totals", VisitColumns.TOTALS, write -> totals.all().forEach(write));
        }
        List<VisitTotals.Total> rest = totals.all().stream()
                .filter(total -> paging.after() == null || position(total).compareTo(paging.after()) > 0)
                .limit(paging.limit() + 1L)
                .toList();
        return Pages.respond(
                Page.of(rest, paging.limit(), VisitRoutes::position), VisitRoutes::position, total -> total);
    }

    private void forEach(Call call, Visits.Filter filter, Consumer<VisitView> action) {
        if (!visits.forEach(call.owner(), filter, MAX_VISITS_SUMMED, action)) {
            throw new Problem(
                    LedgerProblem.TOO_MANY_VISITS,
                    null,
                    String.format(Locale.ROOT, "That is more than the limit of %,d visits.", MAX_VISITS_SUMMED)
                            + NARROW_IT);
        }
    }

    /** Sorts as the totals do, since no id holds a control character. */
    private static String position(VisitTotals.Total total) {
        return RowKey.partitionOf(total.period(), total.assetId(), total.fenceId());
    }

    private static Visits.Filter filter(Query query) {
        TimeRange time = TimeRange.of(query).inOrder();
        return new Visits.Filter(query.id("asset_id"), query.id("fence_id"), time.sinceMillis(), time.untilMillis());
    }

    private static boolean wantsCsv(Query query) {
        return query.choice("format", RecordWriter.Format.class) == RecordWriter.Format.CSV;
    }

    /** Whole or not at all: a table that is cut short would be billed from as if it were whole. */
    private static <T> ApiResponse csv(
            String name, List<RecordWriter.Column<T>> columns, Consumer<Consumer<T>> records) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new PrintWriter(bytes, false, UTF_8);
                var writer = new RecordWriter<>(out, RecordWriter.Format.CSV, columns)) {
            records.accept(record -> {
                writer.write(record);
                if (bytes.size() > Limits.PAGE_BYTES) {
                    throw new Problem(
                            LedgerProblem.CSV_TOO_LARGE, null, "The CSV is larger than the limit of 4 MB." + NARROW_IT);
                }
            });
        }
        return ApiResponse.of(200, "text/csv; charset=utf-8", bytes.toByteArray())
                .withHeader("Content-Disposition", "attachment; filename=\"" + name + ".csv\"");
    }
}
