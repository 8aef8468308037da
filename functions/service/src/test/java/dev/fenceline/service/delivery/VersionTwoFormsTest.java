package dev.fenceline.service.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.subscriptions.Health;
import dev.fenceline.service.subscriptions.Subscriber;
import dev.fenceline.service.subscriptions.Subscription;
import dev.fenceline.service.subscriptions.Subscriptions;
import dev.fenceline.service.testing.MemoryRows;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/** The bytes are those that format version 2 wrote. */
class VersionTwoFormsTest {
    private static final String SUBSCRIPTION =
            "02077375625f6f6c641968747470733a2f2f686f6f6b732e696e76616c69642f6f6c64000006736563726574000000000000000201e807d00f";
    private static final String HEALTH = "02dc0b1c546865207375627363726962657220616e737765726564203431302e";
    private static final String DELIVERY =
            "020376616e030004796172640ec002c00c0100000000e215077375625f6f6c6402006400000001c80128019a03000105476f6e652e";

    private final MemoryRows rows = new MemoryRows();

    @Test
    void aSubscriptionKeepsItsStateAndItsHealth() {
        store("acme", SUBSCRIPTION);
        Subscriber healthy = read();
        store(RowKey.partitionOf("health", "acme"), HEALTH);

        assertThat(healthy.subscription().state()).isEqualTo(Subscription.State.PAUSED);
        assertThat(healthy.subscription().target().url()).isEqualTo("https://hooks.invalid/old");
        assertThat(healthy.subscription().updatedAtMillis()).isEqualTo(2_000);
        assertThat(healthy.isTried()).isTrue();
        assertThat(healthy.outage()).isNull();
        assertThat(read().outage()).isEqualTo(new Health.Outage(1_500, "The subscriber answered 410."));
    }

    @Test
    void aDeliveryKeepsItsAttemptsWhichHaveNoUrl() {
        Delivery delivery =
                DeliveryFormat.fromBytes("acme", "dlv_old", HexFormat.of().parseHex(DELIVERY));

        assertThat(delivery.attempts()).containsExactly(new Delivery.Attempt(1_500, 20, 410, null, null));
        assertThat(delivery.status()).isEqualTo(Delivery.Status.FAILED);
        assertThat(delivery.error()).isEqualTo("Gone.");
    }

    private Subscriber read() {
        return new Subscriptions(rows, false).findWithHealth("acme", "sub_old").orElseThrow();
    }

    private void store(String partition, String hex) {
        var key = new RowKey(Table.SUBSCRIPTIONS, partition, "sub_old");
        rows.write(RowWrite.put(new Row(key, 1, HexFormat.of().parseHex(hex), Row.KEEP)));
    }
}
