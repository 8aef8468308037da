package dev.fenceline.service.api.imports;

import static dev.fenceline.service.api.http.Route.Method.DELETE;
import static dev.fenceline.service.api.http.Route.Method.POST;
import static dev.fenceline.service.api.http.Route.Method.PUT;

import dev.fenceline.formats.fencefile.FenceOptions;
import dev.fenceline.formats.fencefile.FenceScan;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.ValueProblem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Audited;
import dev.fenceline.service.api.http.Backdating;
import dev.fenceline.service.api.http.Call;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.audit.Action;
import dev.fenceline.service.catalogue.CatalogueEditor;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.ServiceClock;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code /fences/import}. */
public final class ImportRoutes {
    /** Reading a file takes a core and much memory, which pings need too. */
    private static final int MAX_AT_ONCE = 2;

    private static final int MAX_WAIT_SECONDS = 20;
    private static final int MAX_NAME_CHARACTERS = 255;

    private record LayerNames(List<String> layers) {}

    private final Scratch uploads;
    private final Importer importer;
    private final ServiceClock clock;
    private final Semaphore turns = new Semaphore(MAX_AT_ONCE, true);

    public ImportRoutes(BlobStore blobs, ServiceClock clock, Catalogues catalogues, CatalogueEditor editor) {
        this.clock = clock;
        uploads = new Scratch("uploads", blobs, clock);
        importer = new Importer(new Scratch("batches", blobs, clock), catalogues, editor);
    }

    public List<Route> routes() {
        return List.of(
                Route.write(POST, "/fences/import", call -> inTurn(() -> importFile(call))),
                Route.write(PUT, "/fences/import/{upload}/{piece}", this::putPiece),
                Route.write(DELETE, "/fences/import/{upload}", this::deleteUpload));
    }

    private Audited importFile(Call call) {
        Query query = call.query();
        var answer = new ImportAnswer(query.flag("shapes"));
        String cursor = query.get("cursor");
        if (cursor != null) {
            query.only("cursor", "shapes");
            return finish(call, importer.resume(call.owner(), cursor, answer));
        }
        query.only(
                "name",
                "dry_run",
                "replace",
                Preview.PARAMETER,
                Backdating.PARAMETER,
                "shapes",
                "name_property",
                "layer",
                "crs",
                "list_layers",
                "upload",
                "pieces");
        boolean dryRun = isDryRun(call);
        long effectiveFromMillis = Backdating.effectiveFromMillis(query, clock.nowMillis());
        Source file = file(call, query);
        if (query.flag("list_layers")) {
            return Audited.nothingChanged(ApiResponse.json(200, new LayerNames(FenceScan.layers(file))));
        }
        String layer = query.get("layer");
        var options = new FenceOptions(
                layer == null ? List.of() : List.of(layer), query.get("name_property"), query.get("crs"));
        var terms = new Importer.Terms(
                file.name(),
                dryRun,
                query.flag("replace"),
                call.caller().keyId(),
                effectiveFromMillis,
                query.id(Preview.PARAMETER));
        return finish(call, importer.start(call.owner(), file, options, terms, answer));
    }

    private static Audited finish(Call call, Importer.Step step) {
        Supplier<ApiResponse> work = () -> ApiResponse.json(200, step.work().get());
        return step.idsToSave().isEmpty()
                ? Audited.nothingChanged(work.get())
                : call.audited(Action.FENCE_SAVED, step.idsToSave(), work);
    }

    /** An empty field counts as absent elsewhere. Here "?dry_run" alone would then save. */
    private static boolean isDryRun(Call call) {
        try {
            call.query().id("dry_run");
        } catch (Problem empty) {
            throw new Problem(ValueProblem.INVALID_CHOICE, "dry_run", "dry_run must be true or false.");
        }
        return call.query().flag("dry_run");
    }

    private Source file(Call call, Query query) {
        String name = query.get("name");
        if (name == null || name.length() > MAX_NAME_CHARACTERS) {
            throw new Problem(
                    ValueProblem.MISSING_FIELD,
                    "name",
                    "name must give the file's name, in up to " + MAX_NAME_CHARACTERS + " characters.");
        }
        String upload = query.get("upload");
        if (upload == null) {
            return Source.of(name, call.body());
        }
        if (call.body().length > 0) {
            throw ImportProblem.INVALID_UPLOAD.refusal("upload", "Give either a body or an upload, not both.");
        }
        return upload(call, upload).asFile(name, number("pieces", query.get("pieces"), 1, Upload.MAX_PIECES));
    }

    /** An upload is only a file on its way. The import that saves it has the entry in the audit log. */
    private Audited putPiece(Call call) {
        int piece = number("piece", call.pathParameter("piece"), 0, Upload.MAX_PIECES - 1);
        upload(call, call.pathParameter("upload")).put(piece, call.body());
        return Audited.nothingChanged(ApiResponse.empty(204));
    }

    private Audited deleteUpload(Call call) {
        upload(call, call.pathParameter("upload")).delete();
        return Audited.nothingChanged(ApiResponse.empty(204));
    }

    private Upload upload(Call call, String id) {
        return new Upload(uploads.folder(call.owner(), "upload", id));
    }

    private Audited inTurn(Supplier<Audited> work) {
        try {
            if (turns.tryAcquire(MAX_WAIT_SECONDS, TimeUnit.SECONDS)) {
                try {
                    return work.get();
                } finally {
                    turns.release();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw ImportProblem.IMPORTS_BUSY.refusal(null, "Other imports are running. Try again shortly.");
    }

    private static int number(String field, @Nullable String text, int least, int most) {
        int number = text != null && text.matches("\\d{1,3}") ? Integer.parseInt(text) : -1;
        if (number < least || number > most) {
            throw ImportProblem.INVALID_UPLOAD.refusal(
                    field, field + " must be a whole number from " + least + " to " + most + ".");
        }
        return number;
    }
}
