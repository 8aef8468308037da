package dev.fenceline.service.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReceiptTest {
    @Test
    void itHoldsExactlyTheOutboxesGivenInAnyOrderAndWithRepeats() {
        var random = new Random(1);
        for (int round = 0; round < 200; round++) {
            Set<Integer> given = new HashSet<>();
            Receipt receipt = Receipt.NONE;
            for (int step = 0; step < 12; step++) {
                int outbox = 1 + random.nextInt(8);
                given.add(outbox);
                receipt = Receipt.fromBytes(receipt.with(new Outbox.Stamp(10L * (outbox - 1), 10L * outbox))
                        .toBytes());

                boolean hasAll = true;
                for (int each = 1; each <= 8; each++) {
                    hasAll &= given.contains(each);
                    assertThat(receipt.has(10L * each)).isEqualTo(given.contains(each));
                    assertThat(receipt.hasAllUntil(10L * each)).isEqualTo(hasAll);
                }
            }
        }
    }
}
