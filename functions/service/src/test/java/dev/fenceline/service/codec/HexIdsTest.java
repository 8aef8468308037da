package dev.fenceline.service.codec;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HexIdsTest {
    @ParameterizedTest
    @CsvSource({"sub_00ff1a, 5", "sub_00FF1A, 13", "sub_abc, 10", "sub_, 7", "eventbridge, 14", "00ff, 7"})
    void givesEveryIdBackAndShortensThoseThatTheServiceChose(String id, int bytes) {
        byte[] stored = Binary.encode(out -> HexIds.write(out, "sub_", id));

        assertThat(Binary.<String>decode("an id", stored, in -> HexIds.read(in, "sub_")))
                .isEqualTo(id);
        assertThat(stored).hasSize(bytes);
    }
}
