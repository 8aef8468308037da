package dev.fenceline.local.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.delivery.Event;
import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventLineTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'exit','fence_name':'Yard','duration_seconds':20.5                           | exit van Yard after 21 s
            'speeding','fence_name':'Yard','speed_kph':61.2                              | speeding van Yard at 61 km/h
            'missed','fence_name':'Yard','geometry':null                                 | missed van Yard
            'offline','fence_name':null                                                  | offline van
            'correction','before':null,'after':{'duration_seconds':7}                    | correction van late pings reveal a missed visit of 7 s;
            'correction','before':{'duration_seconds':9},'after':{'duration_seconds':7}  | correction van late pings make this a visit of 7 s;
            'correction','reason':'fence_changed','after':{'duration_seconds':7}         | correction van fence edits reveal a missed visit of 7 s;
            'correction','before':{'duration_seconds':9},'after':null                    | correction van late pings show that this visit never happened;
            'correction','before':{'departure':null},'after':{'departure':null}          | correction van late pings move the arrival of its present visit;
            """)
    void everyKindOfWebhookIsOnePlainLine(String typeAndMore, String words) {
        String body = "{'asset_id':'van','occurred_at':'2024-05-20T07:02:10Z','event_type':" + typeAndMore + "}";
        Event event = StoredJson.read(body.replace('\'', '"').getBytes(UTF_8), Event.class);

        assertThat(EventLine.of(event, ZoneOffset.ofHours(2)).replaceAll(" +", " "))
                .isEqualTo("09:02:10 " + words + " signature verified");
    }
}
