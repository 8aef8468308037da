package dev.fenceline.service;

import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.api.ingest.DeviceRoutes;
import dev.fenceline.service.api.ingest.LocationRoutes;
import dev.fenceline.service.api.profiles.ProfileRoutes;
import dev.fenceline.service.pipeline.ingest.Intake;
import dev.fenceline.service.pipeline.ingest.OwnerGate;
import dev.fenceline.service.pipeline.ingest.ProfileEditor;
import dev.fenceline.service.profiles.Profiles;
import java.util.List;
import java.util.stream.Stream;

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
        var gate = new OwnerGate(backend.stream());
        var intake = new Intake(backend.appender(), backend.clock(), backend.telemetry());
        return Stream.concat(
                        new LocationRoutes(gate, intake).routes().stream(),
                        new DeviceRoutes(gate, intake).routes().stream())
                .toList();
    }

    List<Route> adminRoutes() {
        var editor = new ProfileEditor(profiles(), backend.appender(), backend.clock());
        return new ProfileRoutes(new OwnerGate(backend.stream()), editor, backend.assets()).routes();
    }
}
