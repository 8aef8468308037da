package dev.fenceline.service;

import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.api.imports.ImportRoutes;
import java.util.List;

/** Joins the import of fence files to its ports. */
final class ImportWiring {
    private ImportWiring() {}

    static List<Route> routes(Backend backend, CatalogueWiring fences) {
        return new ImportRoutes(backend.blobs(), backend.clock(), fences.catalogues(), fences.editor()).routes();
    }
}
