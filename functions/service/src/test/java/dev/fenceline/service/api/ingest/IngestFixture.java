package dev.fenceline.service.api.ingest;

import dev.fenceline.engine.Ping;
import dev.fenceline.service.Backend;
import dev.fenceline.service.Service;
import dev.fenceline.service.keys.Scope;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.RecordStream;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.TestService;
import java.util.List;

/** Looks at what requests put on the stream. */
abstract class IngestFixture {
    final TestService test = new TestService();
    final ApiClient api = test.admin;
    final long now = test.memory.clock.nowMillis();

    List<AssetRecord> records() {
        return test.memory.stream.from(0).stream()
                .map(received -> AssetRecord.fromBytes(received.data()))
                .toList();
    }

    /** Those of the pings and the refusals. */
    List<String> assets() {
        return records().stream()
                .filter(record -> !(record.content() instanceof AssetRecord.NoFix))
                .map(record -> record.key().asset())
                .toList();
    }

    List<Ping> pings() {
        return records().stream().flatMap(record -> record.pings().stream()).toList();
    }

    long refused() {
        return test.memory.telemetry.total(Metric.PINGS_REFUSED);
    }

    String keyBoundTo(String asset) {
        return test.service.keys().create("default", Scope.INGEST, asset).key();
    }

    /** A client of the same service on another stream. */
    ApiClient clientOver(RecordStream stream) {
        Backend good = test.backend;
        var backend = new Backend(
                stream,
                good.assets(),
                good.rows(),
                good.blobs(),
                good.queue(),
                good.telemetry(),
                good.clock(),
                good.settings());
        return new ApiClient(new Service(backend, TestService.ADMIN_KEY).ingestApi(), TestService.ADMIN_KEY);
    }

    /** Each as "asset code". */
    List<String> refusalNotes() {
        return records().stream()
                .filter(record -> record.content() instanceof AssetRecord.Refusal)
                .map(record -> record.key().asset() + " " + ((AssetRecord.Refusal) record.content()).code())
                .toList();
    }
}
