package dev.fenceline.service.api.ledger;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.fenceline.engine.journeys.CalendarPeriod;
import dev.fenceline.formats.output.RecordWriter;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.keys.CursorSeals;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.tracks.LedgerProblem;
import dev.fenceline.service.visits.VisitLists;
import dev.fenceline.service.visits.VisitTotals;
import dev.fenceline.service.visits.VisitView;
import dev.fenceline.service.visits.Visits;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code /visits} and {@code /visits/totals}. */
public final class VisitRoutes {
    private static final int MAX_VISITS_SUMMED = 200_000;
    private static final int ROWS_NAMED_AT_ONCE = 1_000;
    private static final int LEAST_BYTES_BESIDE_NAMES = "2024-05,,,,0,0,0\n".length();
    private static final Pattern TOTAL_POSITION =
            Pattern.compile("(\\d{4}-\\d\\d(?:-\\d\\d)?)\\x1f(.+)\\x1f(.+)", Pattern.DOTALL);
    private static final String NARROW_IT =
            "Narrow it with asset_id, fence_id, since or until, or use 'fenceline visits'.";

    /** Holds a period and two ids of four bytes a character, also once they are sealed. */
    private static final int MAX_TOTAL_POSITION_BYTES = 2048;

    private static final List<String> PARAMETERS = List.of(
            "consumer", "timezone", "asset_id", "fence_id", "since", "until", "names", "format", "limit", "cursor");

    private record Named(
            @JsonUnwrapped Object item, @Nullable String assetName) {}

    /** The visits that a request asks for, and the names that it may be told. */
    private record Selection(
            Visibility visibility,
            Visits.Filter filter,
            boolean wantsNames,
            AssetNames.Lookup names,
            SealedPages pages) {}

    private final VisitLists visits;
    private final AssetNames assetNames;
    private final CursorSeals seals;

    public VisitRoutes(VisitLists visits, AssetNames assetNames, CursorSeals seals) {
        this.seals = seals;
        this.visits = visits;
        this.assetNames = assetNames;
    }

    public List<Route> routes() {
        return List.of(
                Route.forCustomersToo("/visits", this::list), Route.forCustomersToo("/visits/totals", this::totals));
    }

    private ApiResponse list(Call call, Visibility visibility) {
        Query query = queryOf(call);
        Selection selection = selection(query, visibility);
        Paging paging = selection.pages.requested(query);
        if (CsvAnswer.isWanted(query)) {
            return csv(
                    selection, "visits", VisitColumns.VISITS, VisitView::assetId, write -> forEach(selection, write));
        }
        Page<VisitLists.Listed> page = visits.page(visibility, selection.filter, paging);
        page.items().forEach(selection.names::note);
        return json(
                selection,
                page,
                VisitLists.Listed::position,
                VisitLists.Listed::view,
                listed -> listed.view().assetId());
    }

    private ApiResponse totals(Call call, Visibility visibility) {
        Query query = queryOf(call, "by", "free_seconds");
        Selection selection = selection(query, visibility);
        Paging paging = selection.pages.opened(Pages.requested(query, MAX_TOTAL_POSITION_BYTES));

        var terms = new VisitTotals.Terms(
                requireNonNullElse(query.choice("by", CalendarPeriod.class), CalendarPeriod.DAY),
                zone(query),
                selection.filter.sinceMillis(),
                selection.filter.untilMillis(),
                VisitTotals.freeMillis("free_seconds", query.number("free_seconds")));
        if (CsvAnswer.isWanted(query)) {
            return totalsAsCsv(selection, terms);
        }
        var totals = new VisitTotals(terms, new VisitTotals.Part(groupAt(paging.after()), paging.limit() + 1));
        forEach(selection, totals::add);
        return json(
                selection,
                Page.of(totals.totals().toList(), paging.limit(), VisitRoutes::position),
                VisitRoutes::position,
                total -> total,
                VisitTotals.Total::assetId);
    }

    /** Refuses as soon as the rows so far cannot fit, so that it never holds many more than it could send. */
    private ApiResponse totalsAsCsv(Selection selection, VisitTotals.Terms terms) {
        var totals = new VisitTotals(terms, VisitTotals.Part.ALL);
        var leastBytes = new AtomicLong();
        forEach(selection, visit -> {
            int before = totals.count();
            totals.add(visit);
            int rowBytes = LEAST_BYTES_BESIDE_NAMES
                    + visit.assetId().length()
                    + visit.fenceId().length()
                    + visit.fenceName().length();
            CsvAnswer.refuseOver(leastBytes.addAndGet((long) (totals.count() - before) * rowBytes), NARROW_IT);
        });
        return csv(
                selection,
                "totals",
                VisitColumns.TOTALS,
                VisitTotals.Total::assetId,
                write -> totals.totals().forEach(write));
    }

    private void forEach(Selection selection, Consumer<VisitView> action) {
        Consumer<VisitLists.Listed> take = listed -> {
            selection.names.note(listed);
            action.accept(listed.view());
        };
        if (!visits.forEach(selection.visibility, selection.filter, MAX_VISITS_SUMMED, take)) {
            throw new Problem(
                    LedgerProblem.TOO_MANY_VISITS,
                    null,
                    String.format(
                            Locale.ROOT,
                            "That is more than the limit of %,d visits. %s",
                            MAX_VISITS_SUMMED,
                            NARROW_IT));
        }
    }

    private static VisitTotals.@Nullable Group groupAt(@Nullable String position) {
        if (position == null) {
            return null;
        }
        Matcher parts = TOTAL_POSITION.matcher(position);
        if (!parts.matches()) {
            throw Pages.badCursor();
        }
        try {
            return VisitTotals.Group.of(parts.group(1), parts.group(2), parts.group(3));
        } catch (DateTimeException e) {
            throw Pages.badCursor();
        }
    }

    private static String position(VisitTotals.Total total) {
        return RowKey.partitionOf(total.period(), total.assetId(), total.fenceId());
    }

    private static Query queryOf(Call call, String... ownParameters) {
        return call.query()
                .only(Stream.concat(Stream.of(ownParameters), PARAMETERS.stream())
                        .toArray(String[]::new));
    }

    private Selection selection(Query query, Visibility visibility) {
        TimeRange time = TimeRange.of(query, zone(query)).inOrder();
        var filter =
                new Visits.Filter(query.id("asset_id"), query.id("fence_id"), time.sinceMillis(), time.untilMillis());
        return new Selection(
                visibility,
                filter,
                query.flag("names"),
                assetNames.lookup(visibility),
                new SealedPages(seals, visibility));
    }

    private static ZoneId zone(Query query) {
        return VisitTotals.zone("timezone", query.get("timezone"));
    }

    private static <T> ApiResponse json(
            Selection selection,
            Page<T> page,
            Function<T, String> position,
            Function<T, Object> view,
            Function<T, String> assetId) {
        if (!selection.wantsNames) {
            return selection.pages.respond(page, position, view);
        }
        AssetNames.Lookup names = selection.names;
        names.load(page.items().stream().map(assetId));
        return selection.pages.respond(
                page, position, item -> new Named(view.apply(item), names.nameOf(assetId.apply(item))));
    }

    private static <T> ApiResponse csv(
            Selection selection,
            String name,
            List<RecordWriter.Column<T>> usualColumns,
            Function<T, String> assetId,
            Consumer<Consumer<T>> records) {
        AssetNames.Lookup names = selection.names;
        List<RecordWriter.Column<T>> columns = new ArrayList<>(usualColumns);
        if (selection.wantsNames) {
            columns.add(new RecordWriter.Column<>("asset_name", record -> names.nameOf(assetId.apply(record))));
        }
        return new CsvAnswer(name, NARROW_IT).of(columns, write -> {
            List<T> waiting = new ArrayList<>();
            Runnable writeWaiting = () -> {
                if (selection.wantsNames) {
                    names.load(waiting.stream().map(assetId));
                }
                waiting.forEach(write);
                waiting.clear();
            };
            records.accept(record -> {
                waiting.add(record);
                if (waiting.size() == ROWS_NAMED_AT_ONCE) {
                    writeWaiting.run();
                }
            });
            writeWaiting.run();
        });
    }
}
