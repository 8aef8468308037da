package dev.fenceline.service.pipeline.sweep;

import dev.fenceline.service.catalogue.Agenda;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.catalogue.Chore;
import dev.fenceline.service.catalogue.Publisher;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Telemetry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Works through the agenda, giving each owner one {@link Turn}. A chore is removed only once its work is durable. */
public final class AgendaRunner {
    /** An edit that is still unpublished this long after its chore came due has crashed. */
    private static final long MAX_EDIT_MILLIS = Duration.ofMinutes(1).toMillis();

    private static final long RETRY_AFTER_FAULT_MILLIS = Duration.ofMinutes(1).toMillis();

    private final Agenda agenda;
    private final Catalogues catalogues;
    private final Publisher publisher;
    private final Wakes wakes;
    private final Deletions deletions;
    private final Ticker ticker;
    private final ServiceClock clock;
    private final Telemetry telemetry;

    public AgendaRunner(
            Agenda agenda,
            Catalogues catalogues,
            Publisher publisher,
            Wakes wakes,
            Deletions deletions,
            Ticker ticker,
            ServiceClock clock,
            Telemetry telemetry) {
        this.agenda = agenda;
        this.catalogues = catalogues;
        this.publisher = publisher;
        this.wakes = wakes;
        this.deletions = deletions;
        this.ticker = ticker;
        this.clock = clock;
        this.telemetry = telemetry;
    }

    /** Returns the number of ticks. The first owner has a turn even if there is no time. */
    long doDue(BooleanSupplier hasTime) {
        long nowMillis = clock.nowMillis();
        Map<String, Turn> turns = new HashMap<>();
        long ticks = 0;
        String after = null;
        do {
            Page<Chore> page = agenda.due(nowMillis, after);
            Map<String, List<Chore>> byOwner = page.items().stream()
                    .collect(Collectors.groupingBy(Chore::owner, LinkedHashMap::new, Collectors.toList()));
            for (Map.Entry<String, List<Chore>> owners : byOwner.entrySet()) {
                Turn turn = turns.computeIfAbsent(owners.getKey(), owner -> new Turn(owner, nowMillis));
                ticks += turn.isOver() ? 0 : tryTo(owners.getValue(), turn);
                if (!hasTime.getAsBoolean()) {
                    return ticks;
                }
            }
            after = page.next();
        } while (after != null);
        return ticks;
    }

    /** One owner's fault stops no other. */
    private int tryTo(List<Chore> chores, Turn turn) {
        try {
            return work(chores, turn);
        } catch (StoreUnavailableException e) {
            telemetry.warn("An owner's chores are left for the next sweep.", e);
        } catch (RuntimeException e) {
            telemetry.warn("An owner's chores failed, and are put off for a minute.", e);
            long laterMillis = turn.nowMillis() + RETRY_AFTER_FAULT_MILLIS;
            agenda.add(chores.stream()
                    .map(chore -> chore.remainder(laterMillis, chore.fenceIds(), chore.afterAsset()))
                    .toList());
            agenda.remove(chores);
        }
        turn.end();
        return 0;
    }

    private int work(List<Chore> chores, Turn turn) {
        List<Chore> done = new ArrayList<>();
        for (Chore chore : published(chores, turn)) {
            if (turn.isOver()) {
                break;
            }
            turn.countRequest();
            switch (chore.kind()) {
                case WAKE_LISTED, WAKE_OCCUPANTS -> wakes.wakeForFences(chore, turn);
                case WAKE_ALL -> wakes.wakeAll(chore, turn);
                case DELETE_FENCES, COLLECT_SEGMENTS -> {
                    // These are done below, once for all of their kind.
                }
            }
            done.add(chore);
        }
        if (has(done, Chore.Kind.DELETE_FENCES)) {
            deletions.deleteDue(turn);
        }
        if (has(done, Chore.Kind.COLLECT_SEGMENTS) && !publisher.collectSegments(turn.owner())) {
            turn.doLater(new Chore(turn.owner(), Chore.Kind.COLLECT_SEGMENTS, turn.nextSweepMillis(), 0));
        }
        List<AssetKey> toWake = turn.takeAssets();
        ticker.tick(toWake);
        agenda.add(turn.takeChores());
        agenda.remove(done);
        return toWake.size();
    }

    /** An edit writes its chores first, so they can be due before it is published, or although it never will be. */
    private List<Chore> published(List<Chore> chores, Turn turn) {
        long version = catalogues.version(turn.owner());
        if (chores.stream()
                .anyMatch(chore ->
                        chore.catalogueVersion() > version && turn.nowMillis() - chore.dueMillis() > MAX_EDIT_MILLIS)) {
            publisher.overtakeEdits(turn.owner());
        }
        return chores.stream()
                .filter(chore -> chore.catalogueVersion() <= version)
                .toList();
    }

    private static boolean has(List<Chore> chores, Chore.Kind kind) {
        return chores.stream().anyMatch(chore -> chore.kind() == kind);
    }
}
