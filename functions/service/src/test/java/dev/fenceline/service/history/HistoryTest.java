package dev.fenceline.service.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.PipelineFixture;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest extends PipelineFixture {
    @BeforeEach
    void twoAssetsVisitTwoFences() {
        addFence("a", 0, "");
        addFence("b", 1, "");
        for (int plot : new int[] {0, 1, 2}) {
            moveTo(plot);
            report("bus", plot, clock.nowMillis() + 500);
        }
        test.drain();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "limit=3; van+a bus+a van-a van+b bus-a bus+b van-b bus-b",
                "limit=3&order=newest; bus-b van-b bus+b bus-a van+b van-a bus+a van+a",
                "limit=1&asset_id=bus; bus+a bus-a bus+b bus-b",
                "fence_id=b; van+b bus+b van-b bus-b",
                "limit=1&fence_id=b&asset_id=van; van+b van-b",
                "limit=1&fence_id=a&event_type=exit&order=newest; bus-a van-a",
                "limit=1&event_type=exit; van-a bus-a van-b bus-b",
                "limit=1&since=1700000002&until=2023-11-14T22:13:23Z; van-a van+b bus-a bus+b",
                "since=2023-11-14T23:13:23+01:00; van-b bus-b",
                "since=2023-11-14&until=1700000001500; van+a"
            })
    void filtersAndPages(String query, String expected) {
        assertThat(api.items("/events?" + query).stream()
                        .map(event -> event.get("asset_id").asText()
                                + (event.get("event_type").asText().equals("enter") ? "+" : "-")
                                + event.get("fence_id").asText()))
                .containsExactly(expected.split(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "since=yesterday,since",
        "limit=1001,limit",
        "limit=0,limit",
        "cursor=!,cursor",
        "asset_id=,asset_id",
        "cursor=_w,cursor",
        "event_type=leave,event_type",
        "assetid=van,assetid"
    })
    void namesABadParameter(String query, String field) {
        ApiClient.Reply reply = api.call("GET", "/events?" + query, "");

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.json().get("field").asText()).isEqualTo(field);
    }

    @Test
    void aFencesListPassesOverAPointerWhoseEventIsNotThere() {
        var history = new History(test.memory.rows, clock, Duration.ofDays(90));
        var ofVan = new History.Filter("van", "a", null, 0, Long.MAX_VALUE, false);
        for (Row row : history.page(Visibility.allOf("default"), ofVan, new Paging(10, null))
                .items()) {
            StoredEvent event = StoredEvent.fromBytes("default", row.value());
            test.memory.rows.write(RowWrite.delete(EventAddress.of(event).keyOf("default")));
        }

        assertThat(api.column("/events?fence_id=a&limit=1", "asset_id")).containsExactly("bus", "bus");
    }

    @Test
    void eventsEndWithTheirRetentionEvenIfEvictionLags() {
        clock.advance(Duration.ofDays(89));
        assertThat(api.items("/events")).hasSize(8);
        clock.advance(Duration.ofDays(2));
        assertThat(api.items("/events")).isEmpty();
    }

    @Test
    void occupancyFollowsMembershipThatIsNotPublished() {
        addFence("quiet", 3, "'trigger_on':'exit'");
        moveTo(3);

        assertThat(api.items("/fences/quiet/assets").toString().replace('"', '\''))
                .isEqualTo("[{'asset_id':'van','asset_name':null,'since':'2023-11-14T22:13:24Z'}]");
        assertThat(api.items("/events?fence_id=quiet")).isEmpty();
        assertThat(api.get("/assets/van").at("/fences/0/fence_id").asText()).isEqualTo("quiet");
        assertThat(api.column("/assets?limit=1", "id")).containsExactly("bus", "van");
    }
}
