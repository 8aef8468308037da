package dev.fenceline.service.api.imports;

import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fencefile.FenceOptions;
import dev.fenceline.formats.fencefile.FenceScan;
import dev.fenceline.formats.fencefile.FileFence;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.catalogue.CatalogueEditor;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.catalogue.EditTerms;
import dev.fenceline.service.catalogue.FenceFinder;
import dev.fenceline.service.catalogue.Saved;
import dev.fenceline.service.codec.StoredJson;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Imports a file of fences. One that makes a single batch is done at once, all or nothing. A larger one is read once
 * into stored batches, and each further request takes one step: all are checked, and only then is each saved.
 */
final class Importer {
    private static final String PLAN = "terms-and-batches";
    private static final int MAX_ATTEMPTS = 10;
    private static final Pattern CURSOR = Pattern.compile("(\\w{8,64})-(\\d{1,4})");

    /**
     * What the first request asks for, which holds for all later ones.
     *
     * @param replace whether a stored fence loses the rules that the file does not name
     * @param preview the token of the dry run that the import is held to
     */
    record Terms(
            String fileName,
            boolean dryRun,
            boolean replace,
            String keyId,
            long effectiveFromMillis,
            @Nullable String preview) {
        List<String> toSave(List<String> ids) {
            return dryRun ? List.of() : ids;
        }
    }

    /** What a request has left to do once its fences are read. No fence is saved until the work is done. */
    record Step(List<String> idsToSave, Supplier<ImportAnswer.Body> work) {}

    /**
     * The fences of one batch.
     *
     * @param heldVersions those of the preview that the import is held to, if any
     */
    record Named(List<String> ids, @Nullable List<Long> heldVersions) {
        Named part(int from, int until) {
            return new Named(ids.subList(from, until), heldVersions == null ? null : heldVersions.subList(from, until));
        }
    }

    /** @param ends for each batch, how many fences the file has up to its end */
    record Plan(Terms terms, List<Integer> ends) {
        /** A dry run checks each batch as it answers for it. */
        int checkSteps() {
            return terms.dryRun ? 0 : ends.size();
        }

        int start(int batch) {
            return batch == 0 ? 0 : ends.get(batch - 1);
        }

        int total() {
            return start(ends.size());
        }
    }

    private final Scratch scratch;
    private final Catalogues catalogues;
    private final FenceFinder finder;
    private final CatalogueEditor editor;

    Importer(Scratch scratch, Catalogues catalogues, CatalogueEditor editor) {
        this.scratch = scratch;
        this.catalogues = catalogues;
        this.finder = new FenceFinder(catalogues);
        this.editor = editor;
    }

    Step start(String owner, Source file, FenceOptions options, Terms terms, ImportAnswer answer) {
        String runId = Ids.random("run_");
        var batches = new Batches(scratch.folder(owner, "cursor", runId));
        FenceScan scan;
        Named named;
        try {
            scan = FenceScan.of(file, options, batches::add);
            named = new Named(scan.ids(), holdToPreview(owner, scan.ids(), terms, answer));
        } catch (Problem problem) {
            batches.discard();
            throw problem;
        }
        answer.add(scan);
        int total = scan.ids().size();
        if (batches.ends.isEmpty()) {
            return new Step(terms.toSave(scan.ids()), () -> {
                apply(owner, batches.current.bytes(), named, terms, answer);
                return answer.body(total, total, null);
            });
        }
        batches.store();
        var plan = new Plan(terms, batches.ends);
        for (int batch = 0; batch < plan.ends.size(); batch++) {
            batches.folder.put(idsName(batch), Json.bytes(named.part(plan.start(batch), plan.start(batch + 1))));
        }
        batches.folder.put(PLAN, Json.bytes(plan));
        return new Step(List.of(), () -> answer.body(total, 0, runId + "-0"));
    }

    Step resume(String owner, String cursor, ImportAnswer answer) {
        Matcher parts = CURSOR.matcher(cursor);
        if (!parts.matches()) {
            throw badCursor();
        }
        Scratch.Folder folder = scratch.folder(owner, "cursor", parts.group(1));
        Plan plan = StoredJson.read(folder.get(PLAN), Plan.class);
        int step = Integer.parseInt(parts.group(2));
        int batch = step % plan.ends.size();
        int steps = plan.checkSteps() + plan.ends.size();
        if (step >= steps) {
            throw badCursor();
        }
        Named named = StoredJson.read(folder.get(idsName(batch)), Named.class);
        byte[] fences = folder.get(fencesName(batch));
        String next = step + 1 == steps ? null : parts.group(1) + "-" + (step + 1);
        if (step < plan.checkSteps()) {
            Batch.check(fences, named.ids, plan.terms, formers(owner, named));
            return new Step(List.of(), () -> answer.body(plan.total(), 0, next));
        }
        return new Step(plan.terms.toSave(named.ids), () -> {
            try {
                apply(owner, fences, named, plan.terms, answer);
            } catch (Problem problem) {
                throw plan.terms.dryRun || batch == 0
                        ? problem
                        : problem.withDetail("The file's first " + plan.start(batch)
                                + " fences are saved. Of the next: " + problem.detail());
            }
            if (batch > 0) {
                // This step can be repeated if its answer is lost. The one before is surely over.
                folder.delete(fencesName(batch - 1));
            }
            return answer.body(plan.total(), plan.start(batch + 1), next);
        });
    }

    /** Gives a dry run its token, and checks the one that an import brings. Null if it brings none. */
    private @Nullable List<Long> holdToPreview(String owner, List<String> ids, Terms terms, ImportAnswer answer) {
        if (!terms.dryRun && terms.preview == null) {
            return null;
        }
        Preview now = catalogues.read(owner, catalogue -> Preview.of(catalogue, ids));
        if (terms.dryRun) {
            answer.add(now);
        }
        return terms.preview == null ? null : now.require(terms.preview);
    }

    private void apply(String owner, byte[] fences, Named named, Terms terms, ImportAnswer answer) {
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            FormerFences formers = formers(owner, named);
            List<FenceDraft> drafts = Batch.check(fences, named.ids, terms, formers);
            var editTerms = new EditTerms(terms.keyId, terms.effectiveFromMillis, formers::requireUnchanged);
            try {
                List<Saved> saved =
                        terms.dryRun ? editor.preview(owner, drafts, editTerms) : editor.save(owner, drafts, editTerms);
                saved.forEach(each -> answer.add(each, formers.get(each.draft().id())));
                return;
            } catch (FormerFences.OvertakenException ignored) {
                // The next attempt reads what the other edit saved.
            }
        }
        throw ImportProblem.IMPORTS_BUSY.refusal(null, "Other edits keep changing these fences. Try again shortly.");
    }

    private FormerFences formers(String owner, Named named) {
        var formers = new FormerFences(
                finder,
                owner,
                catalogues.read(
                        owner,
                        catalogue -> named.ids.stream().filter(catalogue::has).toList()));
        if (named.heldVersions != null) {
            formers.requireAsPreviewed(named.ids, named.heldVersions);
        }
        return formers;
    }

    private static String fencesName(int batch) {
        return "fences-" + batch;
    }

    private static String idsName(int batch) {
        return "ids-" + batch;
    }

    private static Problem badCursor() {
        return ImportProblem.INVALID_UPLOAD.refusal("cursor", "cursor must be the next of an import's answer.");
    }

    /** Stores nothing until there is a second batch. */
    private static final class Batches {
        final Scratch.Folder folder;
        final List<Integer> ends = new ArrayList<>();
        Batch current = new Batch();
        private int count;

        Batches(Scratch.Folder folder) {
            this.folder = folder;
        }

        void add(FileFence fence) {
            if (current.isFull()) {
                store();
            }
            current.add(fence);
            count++;
        }

        void store() {
            if (ends.isEmpty()) {
                folder.open();
            }
            folder.put(fencesName(ends.size()), current.bytes());
            ends.add(count);
            current = new Batch();
        }

        void discard() {
            if (!ends.isEmpty()) {
                folder.deleteAll();
            }
        }
    }
}
