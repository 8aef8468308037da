package dev.fenceline.service.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.UnreadableDataException;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.Interposed;
import dev.fenceline.service.testing.MemoryBackend;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Running out of memory says nothing about the record that was in hand. */
class OutOfMemoryTest {
    record Hungry(String name) {
        Hungry {
            if (name.equals("sound")) {
                throw new OutOfMemoryError("Java heap space");
            }
        }
    }

    @Test
    void whileJsonIsReadItIsNoDamage() {
        assertThatThrownBy(() -> StoredJson.read("{\"name\":\"sound\"}".getBytes(UTF_8), Hungry.class))
                .isInstanceOf(OutOfMemoryError.class);
        assertThatThrownBy(() -> StoredJson.read("{}".getBytes(UTF_8), Hungry.class))
                .isInstanceOf(UnreadableDataException.class);
    }

    @Test
    void howeverItIsWrappedNothingIsParked() {
        var memory = new MemoryBackend();
        var parking = new Parking(memory.blobs, memory.telemetry);
        var wrapped = new UnreadableDataException("Damaged.", new IllegalStateException(new OutOfMemoryError()));

        assertThatThrownBy(() -> parking.park(ParkedKind.OUTBOX, 0, new byte[1], wrapped))
                .isInstanceOf(StoreUnavailableException.class);
        assertThat(parking.holds(ParkedKind.OUTBOX)).isFalse();
    }

    /** If closing a resource throws the JVM's one spare error again, Java itself wraps it in this way. */
    @Test
    void aPingThatMetItIsJudgedOnTheNextTry() {
        var isOutOfMemory = new AtomicBoolean();
        var test = new TestService(
                Settings.DEFAULTS,
                real -> Interposed.backend(real, call -> {
                    if (isOutOfMemory.get() && call.equals("get")) {
                        throw new IllegalArgumentException("Self-suppression not permitted", new OutOfMemoryError());
                    }
                }));
        test.admin.ok("POST", "/fences", Samples.fence("yard", 0, ""));
        test.admin.ok("POST", "/locations", Samples.updates(Samples.ping("van", 0, test.memory.clock.nowMillis())));

        isOutOfMemory.set(true);
        assertThat(test.evaluateAndTakeOutboxes()).isEmpty();
        isOutOfMemory.set(false);
        test.drain();

        assertThat(test.memory.telemetry.total(Metric.RECORDS_PARKED)).isZero();
        assertThat(test.admin.column("/events", "event_type")).containsExactly("enter");
    }
}
