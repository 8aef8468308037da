package dev.fenceline.service.pipeline.sweep;

import dev.fenceline.service.catalogue.Agenda;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.catalogue.Publisher;
import dev.fenceline.service.catalogue.SweepTask;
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

/** Works through the agenda, giving each owner one {@link OwnerShare}. A task is removed only once its work is durable. */
public final class AgendaRunner {
    /** An edit that is still unpublished this long after its task came due has crashed. */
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

    /** Returns the number of ticks. The first owner has a share even if there is no time. */
    long doDue(BooleanSupplier hasTime) {
        long nowMillis = clock.nowMillis();
        Map<String, OwnerShare> shares = new HashMap<>();
        long ticks = 0;
        String after = null;
        do {
            Page<SweepTask> page = agenda.due(nowMillis, after);
            Map<String, List<SweepTask>> byOwner = page.items().stream()
                    .collect(Collectors.groupingBy(SweepTask::owner, LinkedHashMap::new, Collectors.toList()));
            for (Map.Entry<String, List<SweepTask>> owners : byOwner.entrySet()) {
                OwnerShare share = shares.computeIfAbsent(owners.getKey(), owner -> new OwnerShare(owner, nowMillis));
                ticks += share.isOver() ? 0 : tryTo(owners.getValue(), share);
                if (!hasTime.getAsBoolean()) {
                    return ticks;
                }
            }
            after = page.next();
        } while (after != null);
        return ticks;
    }

    /** One owner's fault stops no other. */
    private int tryTo(List<SweepTask> tasks, OwnerShare share) {
        try {
            return work(tasks, share);
        } catch (StoreUnavailableException e) {
            telemetry.warn("An owner's tasks are left for the next sweep.", e);
        } catch (RuntimeException e) {
            telemetry.warn("An owner's tasks failed, and are put off for a minute.", e);
            long laterMillis = share.nowMillis() + RETRY_AFTER_FAULT_MILLIS;
            agenda.add(tasks.stream()
                    .map(task -> task.remainder(laterMillis, task.ids(), task.afterAsset()))
                    .toList());
            agenda.remove(tasks);
        }
        share.end();
        return 0;
    }

    private int work(List<SweepTask> tasks, OwnerShare share) {
        List<SweepTask> done = new ArrayList<>();
        for (SweepTask task : published(tasks, share)) {
            if (share.isOver()) {
                break;
            }
            share.countRequest();
            switch (task.kind()) {
                case WAKE_LISTED, WAKE_OCCUPANTS -> wakes.wakeForFences(task, share);
                case WAKE_ALL -> wakes.wakeAll(task, share);
                case WATCH_ASSETS -> wakes.watchAssets(task, share);
                case FIND_ASSETS -> wakes.findAssets(task, share);
                case DELETE_FENCES, COLLECT_SEGMENTS -> {
                    // These are done below, once for all of their kind.
                }
            }
            done.add(task);
        }
        if (has(done, SweepTask.Kind.DELETE_FENCES)) {
            deletions.deleteDue(share);
        }
        if (has(done, SweepTask.Kind.COLLECT_SEGMENTS)
                && !publisher.collectSegments(share.owner(), share.nowMillis())) {
            share.doLater(new SweepTask(share.owner(), SweepTask.Kind.COLLECT_SEGMENTS, share.nextSweepMillis(), 0));
        }
        List<AssetKey> toWake = share.takeAssets();
        ticker.tick(toWake);
        agenda.add(share.takeTasks());
        agenda.remove(done);
        return toWake.size();
    }

    /** An edit writes its tasks first, so they can be due before it is published, or although it never will be. */
    private List<SweepTask> published(List<SweepTask> tasks, OwnerShare share) {
        long version = catalogues.version(share.owner());
        if (tasks.stream()
                .anyMatch(task ->
                        task.catalogueVersion() > version && share.nowMillis() - task.dueMillis() > MAX_EDIT_MILLIS)) {
            publisher.overtakeEdits(share.owner());
        }
        return tasks.stream().filter(task -> task.catalogueVersion() <= version).toList();
    }

    private static boolean has(List<SweepTask> tasks, SweepTask.Kind kind) {
        return tasks.stream().anyMatch(task -> task.kind() == kind);
    }
}
