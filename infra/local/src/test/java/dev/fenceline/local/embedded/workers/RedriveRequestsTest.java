package dev.fenceline.local.embedded.workers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.engine.Ping;
import dev.fenceline.local.embedded.ScratchStore;
import dev.fenceline.service.Service;
import dev.fenceline.service.pipeline.redrive.Redrive;
import dev.fenceline.service.pipeline.stream.AssetRecord;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.stores.ParkedKind;
import dev.fenceline.service.stores.Parking;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class RedriveRequestsTest extends ScratchStore {
    @Test
    void aRedriveThatFailsTellsTheCommandWhyAndIsNotTriedForEver() throws SQLException {
        BlobStore blobs = store.backend().blobs();
        var record = AssetRecord.pings(new AssetKey("owner", "van"), 1, List.of(new Ping(10, 50, 1, 0)));
        new Parking(blobs, telemetry).park(ParkedKind.STREAM_RECORD, 0, record.toBytes(), null);
        Redrive redrive = new Service(store.backend(), null).redrive();
        var requests = new RedriveRequests(blobs);
        execute("CREATE TRIGGER broken BEFORE INSERT ON stream BEGIN SELECT raise(ABORT, 'a lasting fault'); END");

        String id = requests.ask();
        Throwable inServer = catchThrowable(() -> requests.answerAll(redrive));

        assertThatThrownBy(() -> requests.takeAnswer(id))
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("a lasting fault");
        assertThat(inServer).hasMessageContaining("a lasting fault");
        assertThat(blobs.list("redrive/")).isEmpty();
        assertThat(blobs.list(ParkedKind.STREAM_RECORD.prefix())).hasSize(1);
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        }
    }
}
