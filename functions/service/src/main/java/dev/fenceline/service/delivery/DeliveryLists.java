package dev.fenceline.service.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.service.delivery.Deliveries.Stored;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.stores.RowScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lists and counts an owner's stored deliveries. */
public final class DeliveryLists {
    private static final int MAX_FAILURES_COUNTED = 5_000;

    /** A spare row of the index would be noticed in a count up to this, so each is checked against its delivery. */
    private static final int MAX_FAILURES_CHECKED = 100;

    /** All must match. A null one matches everything. Rows lie by sequence, so only that finds an event without a search. */
    public record Filter(
            Delivery.@Nullable Status status,
            @Nullable String subscriptionId,
            @Nullable String eventId,
            @Nullable Long sequence) {
        private boolean matches(Delivery delivery) {
            return (status == null || status == delivery.status())
                    && (subscriptionId == null || subscriptionId.equals(delivery.subscriptionId()))
                    && (eventId == null || eventId.equals(delivery.event().id()))
                    && (sequence == null
                            || sequence == delivery.event().transition().sequence());
        }
    }

    /** @param isComplete false if the owner has more failed deliveries than were looked at */
    public record Unsent(Map<String, Integer> countsBySubscription, boolean isComplete) {
        public static final Unsent NONE = new Unsent(Map.of(), true);
    }

    private final RowStore rows;
    private final Deliveries stored;

    DeliveryLists(RowStore rows, Deliveries stored) {
        this.rows = rows;
        this.stored = stored;
    }

    public Page<Stored> page(String owner, Filter filter, boolean newestFirst, Paging paging) {
        boolean failuresOnly = filter.status == Delivery.Status.FAILED;
        UnaryOperator<List<Row>> keep = found -> (failuresOnly ? indexed(owner, filter.subscriptionId, found) : found)
                .stream()
                        .filter(row -> stored.isKept(row)
                                && filter.matches(Deliveries.decode(owner, row).delivery()))
                        .toList();
        return RowScan.page(rows, DeliveryKeys.listing(owner, failuresOnly, filter.sequence, newestFirst), paging, keep)
                .map(row -> Deliveries.decode(owner, row));
    }

    /** Counts the owner's newest failed deliveries, for those of the subscriptions that have any. */
    public Unsent unsent(String owner, Set<String> subscriptionIds) {
        Page<Row> index = RowScan.page(
                rows,
                DeliveryKeys.listing(owner, true, null, true),
                new Paging(MAX_FAILURES_COUNTED, null),
                found -> found.stream().filter(stored::isKept).toList());
        Map<String, Integer> counts = new HashMap<>();
        List<String> toCheck = new ArrayList<>();
        index.items().stream()
                .filter(row -> subscriptionIds.contains(subscriptionIn(row)))
                .collect(Collectors.groupingBy(DeliveryLists::subscriptionIn))
                .forEach((subscriptionId, failures) -> {
                    if (failures.size() > MAX_FAILURES_CHECKED) {
                        counts.put(subscriptionId, failures.size());
                    } else {
                        failures.forEach(row -> toCheck.add(RowScan.position(row)));
                    }
                });
        stored.findAll(owner, toCheck).stream()
                .map(Stored::delivery)
                .filter(each -> each.status() == Delivery.Status.FAILED)
                .forEach(each -> counts.merge(each.subscriptionId(), 1, Integer::sum));
        return new Unsent(counts, index.next() == null);
    }

    /** The deliveries that rows of the index of failures stand for. */
    private List<Row> indexed(String owner, @Nullable String subscriptionId, List<Row> index) {
        return stored.rowsOf(
                owner,
                index.stream()
                        .filter(row -> subscriptionId == null || subscriptionId.equals(subscriptionIn(row)))
                        .map(RowScan::position)
                        .toList());
    }

    private static String subscriptionIn(Row ofIndex) {
        return new String(ofIndex.value(), UTF_8);
    }
}
