package dev.fenceline.service;

import dev.fenceline.service.api.audit.AuditRoutes;
import dev.fenceline.service.api.console.ConsoleRoutes;
import dev.fenceline.service.api.http.Api;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.api.keys.KeyRoutes;
import dev.fenceline.service.api.share.ShareRoutes;
import dev.fenceline.service.audit.AuditLog;
import dev.fenceline.service.delivery.BacklogSweeper;
import dev.fenceline.service.delivery.DeliveryEraser;
import dev.fenceline.service.delivery.Sender;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.keys.Keys;
import dev.fenceline.service.pipeline.dispatch.Dispatcher;
import dev.fenceline.service.pipeline.evaluate.Evaluator;
import dev.fenceline.service.pipeline.redrive.Redrive;
import dev.fenceline.service.pipeline.sweep.Sweeper;
import dev.fenceline.service.share.ShareLinks;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One process's use cases over one backend. Its parts share the caches of fences and keys. */
public final class Service {
    private record Health(String status) {}

    private final Backend backend;
    private final CatalogueWiring fences;
    private final DeliveryWiring deliveries;
    private final IngestWiring ingest;
    private final LedgerWiring ledger;
    private final AuditLog audit;
    private final Keys keys;
    private final Authenticator authenticator;

    /** @param operatorKey an admin key of the default owner that is valid without being stored */
    public Service(Backend backend, @Nullable String operatorKey) {
        this.backend = backend;
        this.fences = new CatalogueWiring(backend);
        this.deliveries = new DeliveryWiring(backend, fences);
        this.ingest = new IngestWiring(backend);
        this.ledger = new LedgerWiring(backend, fences.catalogues(), deliveries);
        this.audit = new AuditLog(
                backend.rows(),
                backend.clock(),
                backend.telemetry(),
                backend.settings().historyRetention());
        this.keys = new Keys(backend.rows(), backend.clock(), audit);
        this.authenticator = new Authenticator(keys, backend.clock(), operatorKey);
    }

    /** The routes that take pings. */
    public Api ingestApi() {
        return api(ingest.ingestRoutes());
    }

    /** Every route but those that take pings. */
    public Api adminApi() {
        return api(adminRoutes());
    }

    public Api wholeApi() {
        return api(Stream.concat(ingest.ingestRoutes().stream(), adminRoutes().stream())
                .toList());
    }

    public Evaluator evaluator() {
        return ledger.evaluator();
    }

    /** For a stream that never gives up on a batch. */
    public Dispatcher dispatcher() {
        return dispatcher(() -> false);
    }

    /** @param hasFailedBatches whether any batch that the stream gave up on has yet to be put back */
    public Dispatcher dispatcher(BooleanSupplier hasFailedBatches) {
        return ledger.dispatcher(hasFailedBatches);
    }

    public Sender sender(WebhookClient client) {
        return deliveries.sender(client);
    }

    public DeliveryEraser deliveryEraser() {
        return deliveries.deliveries().eraser();
    }

    public BacklogSweeper backlogSweeper() {
        return deliveries.backlogSweeper();
    }

    public Sweeper sweeper() {
        return fences.sweeper();
    }

    public Redrive redrive() {
        // What it has not reached yet is still set aside.
        return new Redrive(backend.blobs(), backend.appender(), dispatcher(() -> true), backend.queue());
    }

    public Keys keys() {
        return keys;
    }

    private Api api(List<Route> routes) {
        return new Api(routes, authenticator, audit, backend.telemetry());
    }

    private List<Route> adminRoutes() {
        ShareLinks links = ShareWiring.links(backend, fences.catalogues(), ingest.profiles());
        return Stream.of(
                        List.of(Route.open("/health", call -> ApiResponse.json(200, new Health("ok")))),
                        ImportWiring.routes(backend, fences),
                        fences.routes(),
                        ledger.routes(ingest.profiles()),
                        ingest.adminRoutes(),
                        deliveries.routes(),
                        new ConsoleRoutes().routes(),
                        new AuditRoutes(audit).routes(),
                        new ShareRoutes(links).routes(),
                        new KeyRoutes(keys, authenticator, links).routes())
                .flatMap(List::stream)
                .toList();
    }
}
