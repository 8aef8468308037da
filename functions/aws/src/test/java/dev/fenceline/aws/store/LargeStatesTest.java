package dev.fenceline.aws.store;

import static dev.fenceline.service.port.AssetStore.NEVER;
import static dev.fenceline.service.port.AssetStore.WriteResult.CONFLICT;
import static dev.fenceline.service.port.AssetStore.WriteResult.TOO_LARGE;
import static dev.fenceline.service.port.AssetStore.WriteResult.UNAVAILABLE;
import static dev.fenceline.service.port.AssetStore.WriteResult.WRITTEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.aws.testing.Faults;
import dev.fenceline.aws.testing.StreamMapping;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.Backend;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.AssetStore;
import dev.fenceline.service.testing.FakeClock;
import dev.fenceline.service.testing.RecordingTelemetry;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.s3.model.DeleteObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

class LargeStatesTest {
    private static final EmulatedStack STACK = new EmulatedStack();
    private static final byte[] SMALL = {7};

    private final Faults faults = new Faults();
    private final AssetStore assets = STACK.backend(faults).assets();
    private final Backend rival = STACK.backend();
    private final AssetKey key = new AssetKey(Ids.random("\ud83d\ude9a".repeat(104)), "\ud83d\ude9a".repeat(128));
    private final byte[] large = Ids.randomBytes(410_000);
    private final byte[] other = Ids.randomBytes(410_000);

    @AfterEach
    void emptyTheBucket() {
        blobs().forEach(rival.blobs()::delete);
    }

    @Test
    void whatDeflatesEnoughStaysInTheItem() {
        byte[] ids = IntStream.range(0, 1000)
                .mapToObj(n -> "\ud83d\ude9a".repeat(124) + n)
                .collect(Collectors.joining())
                .getBytes(UTF_8);

        assertThat(write(assets, 1, ids)).isEqualTo(WRITTEN);

        assertThat(state()).isEqualTo(ids).hasSizeGreaterThan(409_600);
        assertThat(blobs()).isEmpty();
    }

    @Test
    void eachWriteDeletesTheBlobThatItReplaces() {
        assertThat(write(assets, 1, large)).isEqualTo(WRITTEN);
        assertThat(state()).isEqualTo(large);

        write(assets, 2, other);
        assertThat(state()).isEqualTo(other);
        assertThat(blobs()).hasSize(1);

        write(assets, 3, SMALL);
        assertThat(state()).isEqualTo(SMALL);
        assertThat(blobs()).isEmpty();
    }

    @Test
    void theOutboxStaysInTheItemAndMustFitIt() {
        var item = new AssetStore.Item(key, 1, Ids.randomBytes(250_000), NEVER, NEVER);
        assertThat(assets.write(List.of(new AssetStore.Write(item, large)))).containsExactly(TOO_LARGE);
        assertThat(blobs()).isEmpty();

        byte[] outbox = Ids.randomBytes(250_000);
        assertThat(assets.write(List.of(new AssetStore.Write(item, outbox)))).containsExactly(WRITTEN);

        assertThat(state()).isEqualTo(item.state());
        assertThat(StreamMapping.ofOutboxes(STACK, STACK.emulator().clients()).takeBytes("/dynamodb/NewImage/outbox/B"))
                .map(AssetItemFormat::unpackOutbox)
                .containsExactly(outbox);
    }

    @Test
    void theLoserOfARaceHarmsNothingAndItsBlobIsCollected() {
        faults.before(PutItemRequest.class, put -> write(rival.assets(), 1, other));

        assertThat(write(assets, 1, large)).isEqualTo(CONFLICT);

        assertCollectedDownTo(other, 1);
    }

    @Test
    void aWriteThatSucceededUnseenKeepsItsBlob() {
        faults.before(PutItemRequest.class, STACK.emulator().clients().dynamo()::putItem);

        assertThat(write(assets, 1, large)).isEqualTo(CONFLICT);

        assertCollectedDownTo(large, 1);
    }

    @Test
    void aFaultAtEachStepLeavesAWholeStateAndNoBlobForGood() {
        write(assets, 1, large);
        for (Class<? extends SdkRequest> step :
                List.<Class<? extends SdkRequest>>of(PutObjectRequest.class, PutItemRequest.class)) {
            faults.refuse(step, request -> true);
            assertThat(write(assets, 2, other)).isEqualTo(UNAVAILABLE);
            assertCollectedDownTo(large, 1);
        }

        faults.refuse(DeleteObjectRequest.class, request -> true);
        assertThat(write(assets, 2, SMALL)).isEqualTo(WRITTEN);
        assertThat(blobs()).hasSize(1);
        assertCollectedDownTo(SMALL, 0);
    }

    @Test
    void aSweepBetweenTheBlobAndItsItemLeavesTheBlob() {
        faults.before(PutItemRequest.class, put -> collectAfter(Duration.ofMinutes(2)));

        write(assets, 1, large);

        assertThat(state()).isEqualTo(large);
    }

    @Test
    void aReaderThatIsOvertakenOrCutOffMustReadAgain() {
        write(assets, 1, large);

        faults.refuse(GetObjectRequest.class, get -> true);
        assertThat(assets.read(List.of(key)).unread()).containsExactly(key);

        faults.before(GetObjectRequest.class, get -> write(rival.assets(), 2, other));
        assertThat(assets.read(List.of(key)).unread()).containsExactly(key);
        assertThat(state()).isEqualTo(other);
    }

    @Test
    void aLostBlobIsDamageAndNoOutage() {
        write(assets, 1, large);
        emptyTheBucket();

        assertThat(state()).isEmpty();
    }

    private void assertCollectedDownTo(byte[] state, int blobs) {
        collectAfter(LargeStates.GRACE.plusSeconds(1));
        assertThat(state()).isEqualTo(state);
        assertThat(blobs()).hasSize(blobs);
    }

    private static void collectAfter(Duration time) {
        var clock = new FakeClock();
        clock.sleep(System.currentTimeMillis() + time.toMillis() - clock.nowMillis());
        new LargeStates(STACK.access(), new RecordingTelemetry(), clock).collect(Duration.ofMinutes(1));
    }

    private AssetStore.WriteResult write(AssetStore store, long version, byte[] state) {
        return store.write(List.of(new AssetStore.Write(new AssetStore.Item(key, version, state, NEVER, NEVER), null)))
                .get(0);
    }

    private byte[] state() {
        return rival.assets().read(List.of(key)).found().get(0).state();
    }

    private List<String> blobs() {
        return rival.blobs().list(LargeStates.PREFIX);
    }
}
