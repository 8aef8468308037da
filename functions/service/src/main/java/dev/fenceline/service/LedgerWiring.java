package dev.fenceline.service;

import dev.fenceline.engine.Judge;
import dev.fenceline.service.api.assets.AssetRoutes;
import dev.fenceline.service.api.explain.ExplainRoutes;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.api.ledger.AssetNames;
import dev.fenceline.service.api.ledger.EventRoutes;
import dev.fenceline.service.api.ledger.FeedRoutes;
import dev.fenceline.service.api.ledger.JourneyRoutes;
import dev.fenceline.service.api.ledger.Journeys;
import dev.fenceline.service.api.ledger.TrackFenceRoutes;
import dev.fenceline.service.api.ledger.TrackRoutes;
import dev.fenceline.service.api.ledger.VisitRoutes;
import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.catalogue.RevisionFeatures;
import dev.fenceline.service.feed.FeedReader;
import dev.fenceline.service.keys.CursorSeals;
import dev.fenceline.service.pipeline.dispatch.Dispatcher;
import dev.fenceline.service.pipeline.dispatch.Handover;
import dev.fenceline.service.pipeline.dispatch.HeldOutboxes;
import dev.fenceline.service.pipeline.dispatch.LedgerWriter;
import dev.fenceline.service.pipeline.evaluate.Eraser;
import dev.fenceline.service.pipeline.evaluate.Evaluator;
import dev.fenceline.service.profiles.Profiles;
import dev.fenceline.service.stores.ParkedKind;
import dev.fenceline.service.stores.Parking;
import dev.fenceline.service.visits.Ledger;
import dev.fenceline.service.visits.VisitLists;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Joins the evaluator, dispatch, and the routes that read what they leave, to their ports. */
final class LedgerWiring {
    private final Backend backend;
    private final Catalogues catalogues;
    private final DeliveryWiring deliveries;
    private final Ledger ledger;
    private final AssetReader assets;

    LedgerWiring(Backend backend, Catalogues catalogues, DeliveryWiring deliveries) {
        this.backend = backend;
        this.catalogues = catalogues;
        this.deliveries = deliveries;
        this.ledger = Ledger.of(backend.rows(), backend.clock(), backend.settings());
        this.assets = new AssetReader(backend.assets(), backend.clock());
    }

    Evaluator evaluator() {
        var ports = new Evaluator.Ports(
                backend.assets(), assets, catalogues, backend.parking(), backend.telemetry(), backend.downtime());
        return new Evaluator(
                ports,
                ledger,
                new Eraser(backend.rows(), ledger, deliveries.deliveries().eraser()),
                backend.settings());
    }

    Dispatcher dispatcher(BooleanSupplier hasFailedBatches) {
        Parking parking = backend.parking();
        var held = new HeldOutboxes(backend.rows(), backend.telemetry());
        var handover = new Handover(
                new LedgerWriter(backend.rows(), ledger, deliveries.deliveries()),
                ledger.receipts(),
                deliveries::fanout,
                backend.appender(),
                () -> parking.holds(ParkedKind.OUTBOX) || hasFailedBatches.getAsBoolean(),
                held,
                backend.clock());
        return new Dispatcher(handover, held, parking, backend.telemetry(), backend.clock());
    }

    List<Route> routes(Profiles profiles) {
        Judge judge = backend.settings().judge();
        var journeys = new Journeys(assets, ledger.tracks(), catalogues, judge, backend.clock());
        var seals = new CursorSeals(backend.rows());
        return Stream.of(
                        new EventRoutes(ledger.history(), seals).routes(),
                        new FeedRoutes(new FeedReader(backend.rows(), ledger.history(), backend.clock())).routes(),
                        new VisitRoutes(
                                        new VisitLists(
                                                backend.rows(),
                                                catalogues,
                                                assets,
                                                ledger,
                                                backend.clock(),
                                                backend.settings().historyRetention()),
                                        new AssetNames(profiles, assets, ledger.history()),
                                        seals)
                                .routes(),
                        new TrackRoutes(assets, ledger.tracks(), judge, backend.clock()).routes(),
                        new TrackFenceRoutes(journeys, new RevisionFeatures(catalogues, backend.clock())).routes(),
                        new JourneyRoutes(journeys, backend.clock(), JourneyRoutes.PingLimits.DEFAULTS).routes(),
                        new AssetRoutes(
                                        assets,
                                        profiles,
                                        backend.rows(),
                                        catalogues,
                                        backend.appender(),
                                        backend.clock())
                                .routes(),
                        new ExplainRoutes(assets, ledger.tracks(), catalogues, judge, backend.clock()).routes())
                .flatMap(List::stream)
                .toList();
    }
}
