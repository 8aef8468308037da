package dev.fenceline.service.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.port.BlobStore;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

public abstract class BlobStoreContract extends PortContract {
    protected abstract BlobStore blobs();

    @Test
    public void returnsWhatWasPut() {
        blobs().put(unique + "/a", noise(1000));
        blobs().put(unique + "/empty", new byte[0]);

        assertThat(blobs().get(unique + "/a")).contains(noise(1000));
        assertThat(blobs().get(unique + "/empty")).contains(new byte[0]);
    }

    @Test
    public void puttingTwiceIsHarmless() {
        blobs().put(unique, noise(10));
        blobs().put(unique, noise(10));

        assertThat(blobs().get(unique)).contains(noise(10));
        assertThat(blobs().list(unique)).containsExactly(unique);
    }

    @Test
    public void aMissingBlobIsEmpty() {
        assertThat(blobs().get(unique)).isEmpty();
        assertThat(blobs().getPart(unique, 0, 1)).isEmpty();
    }

    @Test
    public void readsAnyPartOfALargeBlob() {
        byte[] whole = noise(1_500_000);
        blobs().put(unique, whole);

        assertThat(blobs().get(unique)).contains(whole);
        int[][] parts = {{0, 1}, {1, 3}, {65_535, 2}, {65_536, 65_536}, {1000, 1_200_000}, {whole.length - 1, 1}};
        for (int[] part : parts) {
            assertThat(blobs().getPart(unique, part[0], part[1]))
                    .contains(Arrays.copyOfRange(whole, part[0], part[0] + part[1]));
        }
    }

    @Test
    public void readsSeveralPartsByPosition() {
        byte[] whole = noise(100);
        blobs().put(unique, whole);

        assertThat(blobs().getParts(List.of(
                        new BlobStore.Part(unique, 90, 10),
                        new BlobStore.Part(unique + "/absent", 0, 1),
                        new BlobStore.Part(unique, 0, 2))))
                .extracting(part -> part.orElse(null))
                .containsExactly(Arrays.copyOfRange(whole, 90, 100), null, Arrays.copyOf(whole, 2));
    }

    @Test
    public void listsByLiteralPrefixInOrder() {
        List.of("/p_/2", "/p_/10", "/p_/1/x", "/pq/1", "/P_/1", "/p_")
                .forEach(name -> blobs().put(unique + name, noise(1)));

        assertThat(blobs().list(unique + "/p_/"))
                .containsExactly(unique + "/p_/1/x", unique + "/p_/10", unique + "/p_/2");
        assertThat(blobs().list(unique + "/none")).isEmpty();
    }

    @Test
    public void deletesOnlyTheNamedBlobAndMayRepeat() {
        blobs().put(unique + "/a", noise(1));
        blobs().put(unique + "/ab", noise(1));

        blobs().delete(unique + "/a");
        blobs().delete(unique + "/a");

        assertThat(blobs().get(unique + "/a")).isEmpty();
        assertThat(blobs().list(unique)).containsExactly(unique + "/ab");
    }
}
