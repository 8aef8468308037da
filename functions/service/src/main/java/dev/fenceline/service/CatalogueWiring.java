package dev.fenceline.service;

import dev.fenceline.service.api.fences.FenceRoutes;
import dev.fenceline.service.api.fences.RevisionRoutes;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.catalogue.Agenda;
import dev.fenceline.service.catalogue.CatalogueEditor;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.catalogue.FenceFinder;
import dev.fenceline.service.catalogue.Publisher;
import dev.fenceline.service.catalogue.Restorer;
import dev.fenceline.service.catalogue.Revisions;
import dev.fenceline.service.pipeline.sweep.AgendaRunner;
import dev.fenceline.service.pipeline.sweep.Deletions;
import dev.fenceline.service.pipeline.sweep.EditWatch;
import dev.fenceline.service.pipeline.sweep.FenceAssets;
import dev.fenceline.service.pipeline.sweep.SettingsWatch;
import dev.fenceline.service.pipeline.sweep.Sweeper;
import dev.fenceline.service.pipeline.sweep.Ticker;
import dev.fenceline.service.pipeline.sweep.Wakes;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Joins the use cases of fences to their ports. */
final class CatalogueWiring {
    private final Backend backend;
    private final Catalogues catalogues;
    private final Agenda agenda;
    private final Publisher publisher;
    private final CatalogueEditor editor;

    CatalogueWiring(Backend backend) {
        this.backend = backend;
        this.catalogues = new Catalogues(backend.rows(), backend.blobs());
        this.agenda = new Agenda(backend.rows(), backend.telemetry());
        this.publisher = new Publisher(
                catalogues,
                agenda,
                backend.telemetry(),
                backend.settings(),
                backend.assets().scanIntervalMillis());
        this.editor = new CatalogueEditor(
                catalogues,
                publisher,
                backend.clock(),
                !backend.settings().trackRetention().isZero());
    }

    Catalogues catalogues() {
        return catalogues;
    }

    CatalogueEditor editor() {
        return editor;
    }

    List<Route> routes() {
        var finder = new FenceFinder(catalogues);
        var revisions = new Revisions(catalogues, agenda, backend.clock());
        var restorer = new Restorer(
                catalogues,
                editor,
                backend.clock(),
                Collections.max(List.of(
                        backend.settings().historyRetention(),
                        backend.settings().trackRetention())));
        return Stream.concat(
                        new RevisionRoutes(revisions, restorer, backend.clock()).routes().stream(),
                        new FenceRoutes(finder, revisions, editor, backend.clock()).routes().stream())
                .toList();
    }

    Sweeper sweeper() {
        var ticker = new Ticker(backend.appender(), backend.clock());
        var fenceAssets = new FenceAssets(catalogues, backend.rows());
        var agendaRunner = new AgendaRunner(
                agenda,
                catalogues,
                publisher,
                new Wakes(
                        fenceAssets,
                        backend.assets(),
                        new EditWatch(new AssetReader(backend.assets(), backend.clock()), catalogues)),
                new Deletions(catalogues, editor, fenceAssets, backend.assets(), backend.downtime()),
                ticker,
                backend.clock(),
                backend.telemetry());
        var settingsWatch =
                new SettingsWatch(backend.rows(), backend.assets(), agenda, backend.clock(), backend.settings());
        return new Sweeper(backend.assets(), ticker, settingsWatch, agendaRunner, backend.clock());
    }
}
