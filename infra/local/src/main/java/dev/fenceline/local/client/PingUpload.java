package dev.fenceline.local.client;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.engine.Ping;
import dev.fenceline.formats.ping.PingProblem;
import dev.fenceline.formats.pingfile.PingFile;
import dev.fenceline.formats.pingfile.PingTable;
import dev.fenceline.formats.value.Json;
import dev.fenceline.local.output.Progress;
import dev.fenceline.local.output.Words;
import dev.fenceline.service.port.ServiceClock;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends a file's pings in pieces. Each is settled before the next, which would otherwise make its rest late. */
final class PingUpload {
    /** With the longest ids and data, this many stay under the request limit. */
    private static final int PIECE_PINGS = 2_000;

    private static final long RATE_LIMIT_WAIT_MILLIS = 1_000;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    private record Update(
            String deviceId,
            double lat,
            double lng,
            long ts,
            double accuracy,
            @Nullable Double speedKph,
            @JsonRawValue @Nullable String eventData) {}

    private record Body(List<Update> updates) {}

    private final ServiceClient client;
    private final PingFile file;
    private final PingTable pings;
    private long accepted;

    PingUpload(ServiceClient client, PingFile file) {
        this.client = client;
        this.file = file;
        this.pings = file.pings();
    }

    /** Returns how many were accepted. The service's refusals are added to the file's. */
    long run() {
        try (var progress = Progress.of("Sending", pings.size())) {
            for (int start = 0; start < pings.size(); start += PIECE_PINGS) {
                int end = Math.min(start + PIECE_PINGS, pings.size());
                List<Integer> left = send(IntStream.range(start, end).boxed().toList());
                // This ends: an answer that takes none of them is a 429, for which the client's patience is bounded.
                while (!left.isEmpty()) {
                    ServiceClock.SYSTEM.sleep(RATE_LIMIT_WAIT_MILLIS);
                    left = send(left);
                }
                progress.accept(end);
            }
        } catch (ServiceFailure failure) {
            throw failure.forUser("It had accepted " + Words.count(accepted, "ping") + " of " + pings.size()
                    + ". Sending the file again is safe.");
        }
        return accepted;
    }

    /** Returns the rows that were rate-limited. */
    private List<Integer> send(List<Integer> rows) {
        JsonNode receipt = post(new Body(rows.stream().map(this::update).toList()));
        if (receipt.path("accepted").asInt() + receipt.path("rejected").size() != rows.size()) {
            throw client.notTheApi();
        }
        accepted += receipt.path("accepted").asInt();
        List<Integer> limited = new ArrayList<>();
        for (JsonNode rejection : receipt.path("rejected")) {
            int row = rows.get(rejection.path("index").asInt());
            String code = rejection.path("code").asText();
            if (code.equals(PingProblem.ASSET_RATE_LIMITED.text())) {
                limited.add(row);
            } else {
                file.refusals()
                        .add(pings.line(row), code, rejection.path("reason").asText());
            }
        }
        return limited;
    }

    /** A piece with no valid ping is a 400 that lists them as a 202 does. */
    private JsonNode post(Body body) {
        try {
            return client.call("POST", "/locations", Json.bytes(body));
        } catch (ServiceFailure failure) {
            if (failure.status() == 400 && failure.document().has("rejected")) {
                return failure.document();
            }
            throw failure;
        }
    }

    private Update update(int row) {
        Ping ping = pings.ping(row);
        return new Update(
                pings.assetId(pings.assetIndex(row)),
                ping.lat(),
                ping.lon(),
                ping.timeMillis(),
                ping.accuracyMeters(),
                ping.details().speedKph(),
                ping.details().eventData());
    }
}
