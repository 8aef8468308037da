package dev.fenceline.service.stores;

import dev.fenceline.formats.value.Faults;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Telemetry;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Sets a record aside, so that it holds up no other. */
public final class Parking {
    private final BlobStore blobs;
    private final Telemetry telemetry;

    public Parking(BlobStore blobs, Telemetry telemetry) {
        this.blobs = blobs;
        this.telemetry = telemetry;
    }

    /**
     * @param order sorts the records of one kind as they should be put back
     * @throws StoreUnavailableException if it could not be kept, or if the process and not the record was at fault; the caller must then not acknowledge it
     */
    public void park(ParkedKind kind, long order, byte[] data, @Nullable Throwable cause) {
        Faults.ofTheJvm(cause).ifPresent(error -> {
            throw new StoreUnavailableException("A record is left for another try, after " + error, error);
        });
        String name = String.format(
                Locale.ROOT, "%s%019d-%s", kind.prefix(), order, HexFormat.of().formatHex(Ids.sha256(data), 0, 16));
        blobs.put(name, data);
        telemetry.record(Metric.RECORDS_PARKED, 1);
        telemetry.warn("Parked a record as " + name + ".", cause);
    }

    public boolean holds(ParkedKind kind) {
        return !blobs.list(kind.prefix()).isEmpty();
    }
}
