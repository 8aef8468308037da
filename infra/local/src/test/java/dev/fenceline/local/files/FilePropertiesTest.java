package dev.fenceline.local.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Ping;
import dev.fenceline.formats.pingfile.PingTable;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.testing.Mutations;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class FilePropertiesTest {
    private static final List<String> ASSETS =
            List.of("7", "007", "van, \"red\"", "a;b", "Zoë & <Co>", "#1", "車-2", "=1+1");
    private static final DateTimeFormatter GERMAN = DateTimeFormatter.ofPattern("dd.MM.uuuu HH:mm:ss,SSS xxx");

    private static final String RING = "[[[4,52],[5,52],[5,53],[4,52]]]";
    private static final List<String> FENCE_FILES = List.of(
            "{'type':'FeatureCollection','features':[{'type':'Feature','properties':{'SiteName':'Quay','ASSETS':2},'geometry':{'type':'Polygon','coordinates':"
                    + RING + "}}],'crs':{'properties':{'name':'EPSG:4230'}}}",
            "<kml><Placemark><name>Quay</name><ExtendedData><Data name='dwell_seconds'><value>40</value></Data></ExtendedData><Polygon><outerBoundaryIs><LinearRing><coordinates>4,52 5,52 5,53 4,52</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark></kml>",
            "WKT,Name,Exit margin (m)\n'SRID=25832;POLYGON ((500000 5000000,509000 5000000,509000 5009000,500000 5000000))',Quay,40",
            "id;latE7;lngE7;radius;radius_unit;assets\na;15000000;25000000;900;ft;x,y\nTotal;15000000;25000000;900",
            "id,name,area,attributes,calendarid\n1,Road,'LINESTRING (52 4, 53 5)',{},2\n2,Pin,'CIRCLE (52 4, 90)',{},",
            "[{'id':1,'name':'Pin','area':'CIRCLE (52 4, 90)','attributes':{'speedLimit':10}}]",
            "{'Entries':[{'GeofenceId':'a','Geometry':{'Circle':{'Center':[4,52],'Radius':90}}},{'GeofenceId':'b','Geometry':{'Polygon':"
                    + RING + "},'GeofenceProperties':{'k':'v'}}]}",
            "{'data':{'geofencing_zones':{'features':[{'properties':{'name':[{'text':'a'}],'start':1600000000},'geometry':{'type':'Polygon','coordinates':"
                    + RING + "}}]}}}",
            "{'geographies':[{'geography_id':'a','retire_date':1700000000000,'geography_json':{'features':[{'geometry':{'type':'Polygon','coordinates':"
                    + RING + "}}]}}]}",
            "{'ok':true,'objects':[{'id':'a','object':{'type':'Polygon','coordinates':" + RING + "}}],'cursor':0}");
    private static final List<String> LOGS = List.of(
            "$GPGGA,235959,4736.0,N,12221.0,W,1,08\n$GPRMC,000001.5,A,4736.0,N,12221.0,W,1.5,0,210524,,\n$GPZDA,000002,21,05,2024\n$GPGLL,4736.0,N,12221.0,W,000002,A",
            "<kml><Placemark><name>a</name><Track><when>2024-05-20T17:30:00Z</when><coord>4 52 0</coord></Track></Placemark></kml>",
            "<kml><Placemark><TimeStamp><when>2024-05-20T17:30:00Z</when></TimeStamp><Point><coordinates>4,52</coordinates></Point></Placemark></kml>",
            "{'features':[{'type':'Feature','properties':{'seen':'2024-05-20T17:30:00Z'},'geometry':{'type':'Point','coordinates':[4,52]}},{'type':'Feature','properties':{'coordTimes':[1716226200]},'geometry':{'type':'LineString','coordinates':[[4,52]]}}],'crs':'EPSG:4230'}",
            "{'locations':[{'latitudeE7':520000000,'longitudeE7':40000000,'timestampMs':'1716226200000','deviceTag':7,'velocity':3}]}",
            "2024-05-20T17:30:00Z\t*\t{'_type':'location','lat':52,'lon':4,'tst':1716226200,'vel':3}",
            "asset_id,ts,lat,lng,speed_kph,event_data,stray,untimed,heard_until,utc_offset,valid\na,2024-05-20 17:30,52,4,9,{},,true,1716226900,5.5,A");

    private record Fix(String asset, Ping ping) {}

    enum Format {
        CSV("device_id,lat,lng,ts,accuracy\n", ""),
        SEMICOLONS("\uFEFFExport\r\n\r\nAccuracy;Time;Longitude;Latitude;Vehicle\r\n", ""),
        TSV("asset_id\ttimestamp\tlat\tlon\tacc\n", ""),
        JSON_LINES("", ""),
        GPX("<?xml version=\"1.0\"?><gpx>\n", "</gpx>");

        private final String start;
        private final String end;

        Format(String start, String end) {
            this.start = start;
            this.end = end;
        }

        byte[] write(List<Fix> track) {
            return track.stream()
                    .map(this::line)
                    .collect(Collectors.joining("", start, end))
                    .getBytes(UTF_8);
        }

        private String line(Fix fix) {
            String quoted = '"' + fix.asset.replace("\"", "\"\"") + '"';
            String lat = BigDecimal.valueOf(fix.ping.lat()).toPlainString();
            String lon = Double.toString(fix.ping.lon());
            String accuracy = Double.toString(fix.ping.accuracyMeters());
            long millis = fix.ping.timeMillis();
            return switch (this) {
                case CSV ->
                    String.join(",", quoted, lat, lon, Times.seconds(millis).toPlainString(), accuracy) + "\n";
                case SEMICOLONS ->
                    accuracy.replace('.', ',') + ";"
                            + GERMAN.format(Instant.ofEpochMilli(millis).atOffset(ZoneOffset.ofHours(2)))
                            + (";" + lon + ";" + lat + ";").replace('.', ',') + quoted + "\r\n";
                case TSV -> String.join("\t", quoted, Long.toString(millis), lat, lon, accuracy) + "\n";
                case JSON_LINES ->
                    "{\"device_id\":%s,\"lat\":%s,\"lng\":%s,\"ts\":\"%s\",\"accuracy\":%s}\n"
                            .formatted(Json.text(fix.asset), lat, lon, Times.iso(millis), accuracy);
                case GPX ->
                    "<trk><name><![CDATA[%s]]></name><trkseg><trkpt lat=\"%s\" lon=\"%s\"><time>%s</time></trkpt></trkseg></trk>\n"
                            .formatted(fix.asset, lat, lon, Times.iso(millis));
            };
        }
    }

    @Property(tries = 500, seed = "51", shrinking = ShrinkingMode.OFF)
    void anyTrackReadsBackInOrderOfTimeWithTiesAsListed(@ForAll Format format, @ForAll long seed) throws IOException {
        List<Fix> track = track(seed, 60, format != Format.GPX);

        PingTable read =
                ScratchFiles.withFile(format.write(track), LocalFiles::pings).pings();

        track.sort(Comparator.comparingLong(fix -> fix.ping.timeMillis()));
        assertThat(IntStream.range(0, read.size())
                        .mapToObj(row -> new Fix(read.assetId(read.assetIndex(row)), read.ping(row))))
                .isEqualTo(track);
    }

    @Property(tries = 1_500, seed = "52", shrinking = ShrinkingMode.OFF)
    void aDamagedPingFileGivesAResultOrARefusal(@ForAll Format format, @ForAll long seed) throws IOException {
        assertResultOrRefusal(
                Mutations.of(format.write(track(seed, 3, true)), seed),
                path -> LocalFiles.pings(path).pings().size());
    }

    @Property(tries = 2_000, seed = "53", shrinking = ShrinkingMode.OFF)
    void aDamagedFenceFileGivesAResultOrARefusal(@ForAll long seed) throws IOException {
        assertResultOrRefusal(
                damaged(FENCE_FILES, seed),
                path -> LocalFiles.fences(path).drafts().size());
    }

    @Property(tries = 1_500, seed = "54", shrinking = ShrinkingMode.OFF)
    void aDamagedLogGivesAResultOrARefusal(@ForAll long seed) throws IOException {
        assertResultOrRefusal(
                damaged(LOGS, seed), path -> LocalFiles.pings(path).pings().size());
    }

    private static byte[] damaged(List<String> files, long seed) {
        return Mutations.of(
                files.get(Math.floorMod(seed, files.size())).replace('\'', '"').getBytes(UTF_8), seed);
    }

    private static void assertResultOrRefusal(byte[] file, Function<Path, Integer> count) throws IOException {
        try {
            assertThat(ScratchFiles.withFile(file, count)).isPositive();
        } catch (Problem refusal) {
            assertThat(refusal.detail()).doesNotContain("Exception", "java.", ": null");
        }
    }

    /** Anywhere on Earth, at any time since 2000, in no order, with some equal times. */
    private static List<Fix> track(long seed, int most, boolean withAccuracy) {
        var random = new Random(seed);
        List<Fix> track = new ArrayList<>();
        long millis = 1_700_000_000_000L;
        for (int i = random.nextInt(most); i >= 0; i--) {
            millis = random.nextInt(4) == 0 ? millis : random.nextLong(946_684_800_000L, 1_700_000_000_000L);
            double accuracy = withAccuracy ? random.nextInt(200_000) / 1000.0 : 0;
            track.add(new Fix(
                    ASSETS.get(random.nextInt(ASSETS.size())),
                    new Ping(random.nextDouble(-180, 180), random.nextDouble(-90, 90), millis, accuracy)));
        }
        return track;
    }
}
