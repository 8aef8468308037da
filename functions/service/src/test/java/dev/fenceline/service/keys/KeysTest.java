package dev.fenceline.service.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.TestService;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeysTest {
    private final TestService test = new TestService();
    private final ApiClient admin = test.admin;

    @Test
    void aKeyStopsWhenItExpiresThoughItIsCachedAndIsClearedAway() {
        long expiresAtMillis = test.memory.clock.nowMillis() + 5_000;
        JsonNode made =
                admin.ok("POST", "/keys", "{'scope':'read','name':'Portal','expires_at':" + expiresAtMillis + "}");
        ApiClient holder = test.client(made.get("key").asText());
        assertThat(admin.column("/keys", "name")).containsExactly("Portal");
        assertThat(admin.column("/keys", "expires_at")).containsExactly(Times.iso(expiresAtMillis));

        test.memory.clock.sleep(4_999);
        holder.get("/fences");
        test.memory.clock.sleep(1);

        assertThat(holder.call("GET", "/fences", "").status()).isEqualTo(401);
        assertThat(admin.items("/keys")).isEmpty();
        String id = made.get("id").asText();
        assertThat(test.memory.rows.getAll(List.of(
                        new RowKey(Table.KEYS, RowKey.partitionOf("key", id), "key"),
                        new RowKey(Table.KEYS, RowKey.partitionOf("owner", "default"), id))))
                .extracting(Row::evictAtMillis)
                .containsExactly(expiresAtMillis, expiresAtMillis);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "'scope':'admin','consumer':'acme'|consumer_needs_read_scope",
                "'scope':'ingest','consumer':'acme'|consumer_needs_read_scope",
                "'scope':'read','consumer':''|invalid_id",
                "'scope':'read','name':' '|invalid_key_name",
                "'scope':'read','name':'a\\nb'|invalid_key_name",
                "'scope':'read','expires_at':3600|invalid_expiry",
                "'scope':'read','expires_at':9999999999999999|invalid_expiry",
                "'scope':'read','expires_at':''|invalid_time",
                "'scope':'read','expires_at':[]|invalid_time"
            })
    void aKeyThatWouldNotBeWhatWasAskedIsRefused(String members, String code) {
        assertThat(admin.call("POST", "/keys", "{" + members + "}")
                        .json()
                        .get("code")
                        .asText())
                .isEqualTo(code);
        assertThat(admin.items("/keys")).isEmpty();
    }

    @Test
    void aKeyOfAnEarlierReleaseHasNoConsumerAndNeverExpires() {
        String stored =
                "{'id':'k','owner':'acme','scope':'read','asset_id':null,'sha256_hex':'00','created_at_millis':1}";

        ApiKey key = StoredJson.read(stored.replace('\'', '"').getBytes(UTF_8), ApiKey.class);

        assertThat(key.holder()).isEqualTo(new Caller("acme", "k", null, new Access.Reader()));
        assertThat(key.hasExpiredBy(Long.MAX_VALUE)).isFalse();
    }
}
