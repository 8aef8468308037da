package dev.fenceline.service.api.ingest;

import static dev.fenceline.service.testing.TestService.ADMIN_KEY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.port.Metric;
import dev.fenceline.service.testing.ApiClient.Reply;
import dev.fenceline.service.testing.Mutations;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;

class DamagedRequestsTest {
    private record Request(String target, String body) {}

    private static final String FENCES = Samples.collection(
            Stream.of(
                    Samples.fence("yard", 0, "'name':'Yard','consumers':['ops'],'debounce_seconds':30,'active':true"),
                    "{'type':'circle','id':2,'center_lat':50,'center_lng':10,'radius_meters':90}",
                    "{'type':'LineString','coordinates':[[10,50],[10.1,50]],'radius_meters':40,'crs':{'properties':{'name':'EPSG:4326'}}}"));

    private static final List<Request> API = List.of(
            new Request("/fences", FENCES),
            new Request(
                    "/locations",
                    Samples.updates(
                            Samples.ping("van", 0, 1_699_999_000_000L),
                            "{'device_id':7,'lat':50.005,'lon':10.005,'ts':'2023-11-14T22:00:00+01:00','accuracy':8}")));

    private static final List<Request> PHONES = List.of(
            new Request(
                    "/osmand/" + ADMIN_KEY, "id=van&location=50.005,10.005&timestamp=1699999000&accuracy=8&valid=1"),
            new Request(
                    "/osmand/" + ADMIN_KEY,
                    "{'device_id':'van','location':{'timestamp':'2023-11-14T22:00:00Z','coords':{'latitude':50,'longitude':10}}}"),
            new Request(
                    "/owntracks", "{'_type':'location','topic':'o/u/van','lat':50,'lon':10,'tst':1699999000,'acc':8}"),
            new Request(
                    "/overland",
                    "{'locations':[{'geometry':{'coordinates':[10,50]},'properties':{'device_id':'van','timestamp':1699999000}}]}"));

    @Property(tries = 3_000, seed = "41", shrinking = ShrinkingMode.OFF)
    void theApiGivesAResultOrARefusal(@ForAll @IntRange(max = 1) int request, @ForAll long seed) {
        Reply reply = sendDamaged(API.get(request), seed);

        assertThat(reply.status()).isIn(200, 202, 400, 413);
        assertThat(reply.status() < 400 || !reply.detail().isBlank()).isTrue();
        assertThat(reply.detail()).doesNotContain("Exception", "java.");
    }

    @Property(tries = 2_000, seed = "42", shrinking = ShrinkingMode.OFF)
    void aPhoneIsAcknowledgedUnlessItsBodyLooksZipped(@ForAll @IntRange(max = 3) int request, @ForAll long seed) {
        Reply reply = sendDamaged(PHONES.get(request), seed);

        assertThat(reply.status() == 200 || reply.json().path("code").asText().equals("body_not_unpacked"))
                .isTrue();
    }

    /** Whatever was accepted must also get through the evaluator. */
    private static Reply sendDamaged(Request request, long seed) {
        var test = new TestService();
        byte[] body = Mutations.of(request.body.replace('\'', '"').getBytes(UTF_8), seed);
        Reply reply = test.admin.call("POST", request.target, Map.of(), body);
        test.admin.ok("POST", "/locations", Samples.updates(Samples.ping("probe", 0, 1_699_999_000_000L)));
        test.drain();
        assertThat(test.memory.telemetry.total(Metric.RECORDS_PARKED)).isZero();
        assertThat(test.memory.telemetry.warnings()).allMatch(warning -> warning.startsWith("Dropped"));
        return reply;
    }
}
