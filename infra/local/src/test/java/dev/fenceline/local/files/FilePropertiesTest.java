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
import net.jqwik.api.constraints.IntRange;

class FilePropertiesTest {
    private static final List<String> ASSETS =
            List.of("7", "007", "van, \"red\"", "a;b", "Zoë & <Co>", "#1", "車-2", "=1+1");
    private static final DateTimeFormatter GERMAN = DateTimeFormatter.ofPattern("dd.MM.uuuu HH:mm:ss,SSS xxx");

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

    @Property(tries = 1_500, seed = "53", shrinking = ShrinkingMode.OFF)
    void aDamagedFenceFileGivesAResultOrARefusal(@ForAll @IntRange(max = 4) int format, @ForAll long seed)
            throws IOException {
        List<String> texts = List.of(
                FenceFileTest.GEOJSON,
                FenceFileTest.KML,
                FenceFileTest.WKT_TABLE,
                "id;lat;lng;radius;assets\na;1,5;2,5;90;x,y");
        byte[] valid = format < texts.size()
                ? texts.get(format).replace('\'', '"').getBytes(UTF_8)
                : ScratchFiles.zip("doc.kml", FenceFileTest.KML);

        assertResultOrRefusal(
                Mutations.of(valid, seed),
                path -> LocalFiles.fences(path).drafts().size());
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
