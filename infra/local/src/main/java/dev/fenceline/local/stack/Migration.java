package dev.fenceline.local.stack;

import dev.fenceline.aws.store.BulkLoader;
import dev.fenceline.aws.store.MigrationMark;
import dev.fenceline.aws.store.MigrationMark.Place;
import dev.fenceline.aws.store.StackDowntime;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.local.embedded.FolderCopy;
import dev.fenceline.local.embedded.StoppedServer;
import dev.fenceline.local.embedded.sqlite.SqliteExport;
import dev.fenceline.local.embedded.sqlite.SqliteExport.Keyed;
import dev.fenceline.local.embedded.sqlite.SqliteExport.Listing;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.pipeline.dispatch.Dispatcher;
import dev.fenceline.service.pipeline.sweep.SettingsWatch;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Copies a stopped server into an empty stack. Both store the same bytes under the same keys, so nothing is converted.
 * The stack's {@link MigrationMark} moves on after each page, and a page is safe to repeat.
 */
final class Migration {
    /** How far one step has got. */
    record Standing(String step, long done, long total) {}

    /** @param areSettingsKnown false if the folder told only some of them */
    record Outcome(boolean wasAlreadyDone, boolean areSettingsKnown) {}

    private record Step<T>(String name, Listing<T> source, Consumer<List<T>> target) {}

    private final Backend stack;
    private final BulkLoader loader;
    private final Consumer<Standing> onProgress;

    Migration(Backend stack, BulkLoader loader, Consumer<Standing> onProgress) {
        this.stack = stack;
        this.loader = loader;
        this.onProgress = onProgress;
    }

    /** @throws Problem if the stack holds other data, or has other settings and must not */
    Outcome run(FolderCopy folder, boolean allowsOtherSettings) {
        Optional<MigrationMark> begun = MigrationMark.read(stack.rows());
        if (begun.isEmpty()) {
            requireEmptyStack();
        } else if (!begun.get().folderDigest().equals(folder.digest())) {
            throw otherData("it was filled from another folder, or from this one before that changed");
        } else if (begun.get().hasEnded()) {
            return new Outcome(true, true);
        }
        long startMillis = begun.map(MigrationMark::startedAtMillis).orElseGet(stack.clock()::nowMillis);
        try (var server = new StoppedServer(folder, startMillis, stack.settings(), stack.telemetry())) {
            if (begun.isEmpty() && !allowsOtherSettings) {
                requireSameSettings(server);
            }
            MigrationMark mark =
                    begun.orElseGet(() -> saved(MigrationMark.first(folder.digest(), startMillis, server.downtime())));
            long noticedByMillis = stack.clock().nowMillis() + StackDowntime.MAX_STALENESS.toMillis();
            List<Step<?>> steps = steps(server.judgeAndExport());
            if (mark.place().step() == 0) {
                // It would say that the timers, which are still to come, follow the stack's settings.
                stack.rows().write(RowWrite.delete(SettingsWatch.MARKER));
            }
            while (mark.place().step() < steps.size()) {
                if (mark.place().step() == steps.size() - 1) {
                    // No ping may be judged by a function that takes the outage for silence.
                    stack.clock()
                            .sleep(Math.max(0, noticedByMillis - stack.clock().nowMillis()));
                }
                mark = saved(mark.movedTo(copyPage(steps.get(mark.place().step()), mark.place())));
            }
            saved(mark.endedAt(stack.clock().nowMillis()));
            return new Outcome(false, server.tellsAllSettings());
        }
    }

    /** Sending starts once all that it reads is there, older deliveries first. Keys are last, since they let callers in. */
    private List<Step<?>> steps(SqliteExport export) {
        List<Step<?>> steps = new ArrayList<>();
        steps.add(new Step<>(
                "files",
                export.blobs(),
                blobs -> blobs.forEach(blob -> stack.blobs().put(blob.name(), blob.value()))));
        Stream.of(Table.values()).filter(table -> table != Table.KEYS).forEach(table -> steps.add(rows(export, table)));
        steps.add(new Step<>("assets", export.assets(), loader::putAssets));
        steps.add(new Step<>("queued webhooks", export.messages(), stack.queue()::enqueue));
        // A tick would let an asset's new events overtake these. One that waits for a receipt also wakes by itself.
        Dispatcher dispatcher = new Service(stack.withStream(ticks -> List.of()), null).dispatcher();
        steps.add(new Step<>(
                "batches of waiting events",
                export.outboxes(),
                batches -> dispatcher.dispatch(
                        batches.stream().flatMap(List::stream).toList())));
        steps.add(rows(export, Table.KEYS));
        return steps;
    }

    private Step<?> rows(SqliteExport export, Table table) {
        return new Step<>("rows of " + nameOf(table), export.rows(table), rows -> {
            long nowMillis = stack.clock().nowMillis();
            loader.putRows(
                    table,
                    rows.stream().filter(row -> row.evictAtMillis() > nowMillis).toList());
        });
    }

    /** Returns where to go on. */
    private <T> Place copyPage(Step<T> step, Place from) {
        List<Keyed<T>> page = step.source.pageAfter().apply(from.after());
        if (page.isEmpty()) {
            return Place.startOf(from.step() + 1);
        }
        step.target.accept(page.stream().map(Keyed::item).toList());
        var next = new Place(from.step(), page.get(page.size() - 1).key(), from.done() + page.size());
        onProgress.accept(new Standing(step.name, next.done(), step.source.count()));
        return next;
    }

    private MigrationMark saved(MigrationMark mark) {
        if (!mark.writeTo(stack.rows())) {
            throw new IllegalStateException("Another migration is writing to this stack. Let that one finish.");
        }
        return mark;
    }

    /** Entries of the audit log harm nothing, and would outlast a key that is revoked to make way. */
    private void requireEmptyStack() {
        List<String> held = new ArrayList<>();
        if (loader.hasAsset(key -> !key.owner().equals(DeployedStack.PROBE_OWNER))) {
            held.add("assets");
        }
        Stream.of(Table.values())
                .filter(table -> table != Table.AUDIT && loader.hasRow(table, Migration::isOfAUser))
                .forEach(table -> held.add(nameOf(table)));
        if (!held.isEmpty()) {
            throw otherData(String.join(", ", held));
        }
    }

    /** A stack that nobody has used has rows of the sweeper, and perhaps of {@code doctor}. */
    private static boolean isOfAUser(RowKey key) {
        return !key.partition().startsWith(RowKey.partitionOf("sweeper", ""))
                && !(key.partition() + key.sort()).contains(DeployedStack.PROBE_OWNER);
    }

    private void requireSameSettings(StoppedServer server) {
        List<String> differences = StackSetting.differences(server.settings(), stack.settings());
        if (!differences.isEmpty()) {
            throw Problem.invalid(
                    "stack",
                    String.join(" ", differences)
                            + " Deploy the stack with serve's values, or add --allow-other-settings.");
        }
    }

    private static Problem otherData(String what) {
        return Problem.invalid("stack", "The stack holds other data (" + what + "). Migrate into a new stack.");
    }

    private static String nameOf(Table table) {
        return table.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
