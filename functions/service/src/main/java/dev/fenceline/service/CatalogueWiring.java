package dev.fenceline.service;

import dev.fenceline.service.api.fences.FenceRoutes;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.catalogue.CatalogueEditor;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.pipeline.sweep.Sweeper;
import java.util.List;

/** Joins the use cases of fences to their ports. */
final class CatalogueWiring {
    private final Backend backend;
    private final Catalogues catalogues;

    CatalogueWiring(Backend backend) {
        this.backend = backend;
        this.catalogues = new Catalogues(backend);
    }

    Catalogues catalogues() {
        return catalogues;
    }

    CatalogueEditor editor() {
        return new CatalogueEditor(backend, catalogues);
    }

    List<Route> routes() {
        return new FenceRoutes(backend, catalogues).routes();
    }

    Sweeper sweeper() {
        return new Sweeper(backend);
    }
}
