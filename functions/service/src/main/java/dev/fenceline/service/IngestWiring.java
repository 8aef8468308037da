package dev.fenceline.service;

import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.api.ingest.IngestRoutes;
import dev.fenceline.service.ledger.Profiles;
import java.util.List;

/** Joins what takes pings and profiles to its ports. */
final class IngestWiring {
    private final Backend backend;

    IngestWiring(Backend backend) {
        this.backend = backend;
    }

    Profiles profiles() {
        return new Profiles(backend.rows(), backend.clock());
    }

    List<Route> ingestRoutes() {
        return new IngestRoutes(backend).routes();
    }

    List<Route> adminRoutes() {
        return List.of();
    }
}
