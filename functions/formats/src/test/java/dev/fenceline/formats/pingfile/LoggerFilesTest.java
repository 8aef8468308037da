package dev.fenceline.formats.pingfile;

import static dev.fenceline.formats.testing.Inputs.assertRefused;
import static dev.fenceline.formats.testing.Inputs.file;
import static dev.fenceline.formats.testing.Inputs.gzip;
import static dev.fenceline.formats.testing.Inputs.jsonFile;
import static dev.fenceline.formats.testing.Inputs.pings;
import static dev.fenceline.formats.testing.Inputs.rows;
import static dev.fenceline.formats.testing.Inputs.sample;
import static dev.fenceline.formats.testing.Inputs.zip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.value.Warning;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoggerFilesTest {
    private static final String FERRY = "ferry 47.6 -122.35 2024-05-20T17:30:00Z";
    private static final String POINT = "'geometry':{'type':'Point','coordinates':[-122.35,47.6]}";
    private static final String HEADER = "asset,lat,lng,ts\n";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "$GPGSV,1,1,00*79\r\n$GNGGA,173000.00,4736.0000,N,12221.0000,W,1,08\r\n$GNRMC,173000,A,4736.0000,N,12221.0000,W,,,200524,,\r\n",
                "21.0,W\n17:30:01 $GPZDA,173000,20,05,2024,,$GPGLL,4736,N,12221,W,173000,A\n12 $GPGSV,1",
                "<kml><Placemark><name>ferry</name><MultiTrack><Track><when>2024-05-20T17:29:00Z</when><when>2024-05-20T17:30:00Z</when><coord/><coord>-122.35 47.6 0</coord></Track></MultiTrack></Placemark></kml>",
                "<kml><Placemark><name>P1</name><TimeStamp><when>2024-05-20T17:30:00Z</when></TimeStamp><Point><coordinates>-122.35,47.6,0</coordinates></Point></Placemark></kml>",
                "<gpx><trk><name>ACTIVE\u00a0LOG 003</name><trkseg><trkpt lat='47.6' lon='-122.35'><time>2024-05-20T17:30:00Z</time><fix>3d</fix></trkpt></trkseg></trk></gpx>",
                "{'features':[{'type':'Feature','properties':{'seen':'2024-05-20T17:30:00Z','latitude':1}," + POINT
                        + "}],'type':'FeatureCollection'}",
                "{'type':'Feature','properties':{'vehicle':'ferry','time':1716226200}," + POINT + "}",
                "{'type':'Feature','properties':{'coordTimes':['2024-05-20T17:30:00Z']},'geometry':{'type':'LineString','coordinates':[[-122.35,47.6]]}}",
                "{'locations':[{'type':'Feature','properties':{'action':'visit'},'geometry':null},{'type':'Feature','properties':{'timestamp':1716226200},"
                        + POINT + "}]}",
                "{\n'locations':[{'timestampMs':'1716226200000','latitudeE7':476000000,'longitudeE7':3071467296,'activity':[{'timestampMs':'1'}]}]}",
                "2024-05-20T17:29:00Z\tlwt   \t{'_type':'lwt','tst':1}\n2024-05-20T17:30:00Z\t*   \t{'_type':'location','lat':47.6,'lon':-122.35,'tst':1716226200,'created_at':1716226999,'t':'u'}",
                "device,Lcl Date,Lcl Time,UTCOfst,Latitude,Longitude\nferry,2024-05-20,10:30:00,-07:00,47.6,-122.35",
                "device,time,gmt_offset,lat,lon\nferry,2024-05-20 23:00,5.5,47.6,-122.35",
                "device,time,utc_offset_minutes,lat,lon\nferry,2024-05-20 12:30,-300,47.6,-122.35",
                "device,time,offset,lat,lon\nferry,2024-05-20 19:30,+02:00,47.6,-122.35",
                "device,time_utc,timezone,lat,lon\nferry,2024-05-20 17:30,America/Los_Angeles,47.6,-122.35",
                "user_id,born,tracked_at,lat_e6,lng_e6\nferry,1999-01-01,2024-05-20 17:30,47 600 000,-122.350.000",
                "individual-local-identifier,timestamp,location-long,location-lat,visible\nferry,2024-05-20 17:30:00.000,-122.35,47.6,true"
            })
    void everyFormatGivesTheSamePingAlsoWhenPacked(String text) {
        byte[] bytes = text.replace('\'', '"').getBytes(UTF_8);

        assertThat(List.of(
                        Source.of("logs/ferry.txt", bytes),
                        Source.of("ferry.txt.gz", gzip(bytes)),
                        Source.of("all.zip", zip(Map.of("ferry.txt", bytes, "__MACOSX/._ferry.txt", new byte[1])))))
                .allSatisfy(source -> {
                    assertThat(rows(pings(source))).containsExactly(FERRY);
                    assertThat(pings(source).refusals().named()).isEmpty();
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"book.xlsx", "sites.gpkg.gz"})
    void aFileOfFencesAndPingsGivesItsPings(String name) {
        assertThat(rows(pings(Source.of(name, sample(name)))))
                .isEqualTo(rows(pings(Source.of("van.csv", sample("van.csv")))));
    }

    @Test
    void nmeaFixesWithoutADateCountDaysAcrossMidnight() {
        String fix = "$GPGGA,%s,4736.0,S,00030.0,E,1,08\n";
        PingFile file = read(fix.formatted("235959") + "$GPRMC,000000.5,A,4736.0,S,00030.0,E,,,010124,,\n"
                + fix.formatted("115959") + fix.formatted("235958") + fix.formatted("000001"));

        assertThat(rows(file))
                .map(row -> row.replace("log -47.6 0.5 ", ""))
                .containsExactly(
                        "2023-12-31T23:59:59Z",
                        "2024-01-01T00:00:00.500Z",
                        "2024-01-01T11:59:59Z",
                        "2024-01-01T23:59:58Z",
                        "2024-01-02T00:00:01Z");
        assertRefused(() -> read(fix.formatted("120000")), FileProblem.NO_USABLE_PING, "no date", "RMC");
    }

    @Test
    void nmeaSentencesThatAreVoidEstimatedOrGarbledAreRefused() {
        PingFile file = read("""
                $GPRMC,221320.00,A,5000.3000,N,01001.8000,E,0.0,0.0,141123,,,A*54
                $GPRMC,221321.00,A,5900.3000,N,01001.8000,E,0.0,0.0,141123,,,A*55
                $GPRMC,221322,V,5000.3,N,01001.8,E,0.0,0.0,141123,,
                $GPGGA,221323,5000.3,N,01001.8,E,1,08
                $GPRMC,221323,A,5000.3,N,01001.8,E,0.0,0.0,141123,,,E
                """);

        assertThat(file.pings().size()).isEqualTo(1);
        assertThat(file.refusals().named())
                .extracting(refusal -> refusal.line() + " " + refusal.code())
                .containsExactly("2 row_malformed", "3 invalid_fix", "5 invalid_fix");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            valid, SPS, No fix, invalid_fix
            Valid, A, V, invalid_fix
            is_valid, Yes, No, invalid_fix
            visible, true, false, invalid_fix
            GPSfix, 3DDiff, NoSoln, invalid_fix
            fix_type, 3, 1, invalid_fix
            fix_quality, 1, 0, invalid_fix
            status, delivering, V, invalid_fix
            fix, 4711, none, invalid_fix
            valid, DGPS, perhaps, fix_mark_unknown
            """)
    void aRowMarkedAsNoFixIsNotUsed(String column, String good, String bad, String code) {
        PingFile file = read("asset,lat,lng,ts," + column + "\nferry,47.6,-122.35,1716226200," + good
                + "\nferry,1,2,1716226260," + bad);

        assertThat(rows(file)).containsExactly(FERRY);
        assertThat(file.refusals().named()).extracting(Refusals.Refusal::code).containsExactly(code);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            01:50 02:10 02:50 02:10 02:50 03:10 | 23:50 00:10 00:50 01:10 01:50 02:10
            03:10 02:40 02:10 02:50 01:50       | 23:50 00:50 01:10 01:40 02:10
            02:40 02:50 02:00 02:10             | 00:40 00:50 01:00 01:10
            01:00 02:00 02:00 03:00             | 23:00 00:00 01:00 02:00
            01:50 02:10 02:10 02:50 02:50 03:10 | 23:50 02:10
            01:50 02:11 02:10 03:10             | 23:50 02:10
            01:50 02:50 02:10 02:40 02:20 03:10 | 23:50 02:10
            """)
    void theOrderOfRowsSettlesTheRepeatedHourWhereItCan(String clocks, String utc) {
        String[] each = clocks.split(" ", -1);
        PingFile file = pings(
                file(
                        "log.csv",
                        IntStream.range(0, each.length)
                                .mapToObj(i ->
                                        "a,1," + (i + 1) + ",2024-10-27 " + each[i] + "\nb,1,2,1716226200." + i + "\n")
                                .collect(Collectors.joining("", HEADER, ""))),
                "--timezone Europe/Berlin");

        assertThat(rows(file).stream()
                        .filter(row -> row.startsWith("a"))
                        .map(row -> row.replaceAll(".*T(.*):00Z", "$1")))
                .containsExactly(utc.split(" ", -1));
        assertThat(file.refusals().count()).isEqualTo(each.length - utc.split(" ", -1).length);
    }

    @Test
    void assetRenamesOneVehicleButNeverMergesSeveral() {
        String track = "<trk><name>%s</name><trkseg><trkpt lat='1' lon='2'><time>171622620%d</time></trkpt>"
                + "<trkpt lat='1' lon='2'><time>171622620%d</time></trkpt></trkseg></trk>";

        assertThat(List.of(
                        HEADER + "7,1,2,1716226200\n7,1,2,1716226201\nTotal,,,",
                        "id,lat,lng,ts,track\n1,1,2,1716226200,90\n2,1,2,1716226201,91",
                        "<gpx>" + track.formatted("Out", 0, 1) + track.formatted("Back", 2, 3) + "</gpx>"))
                .allSatisfy(text -> assertThat(rows(asVan(text))).isNotEmpty().allMatch(row -> row.startsWith("van ")));
        assertThat(List.of(
                        HEADER + "7,1,2,1716226200\n8,1,2,1716226201",
                        "id,lat,lng,ts\n7,1,2,1716226200\n8,1,2,1716226201\n7,1,2,1716226202",
                        "<gpx>" + track.formatted("7", 0, 2) + track.formatted("8", 1, 3) + "</gpx>"))
                .allSatisfy(
                        text -> assertRefused(() -> asVan(text), FileProblem.ASSET_AMBIGUOUS, "'7'", "'8'", "--asset"));
    }

    @Test
    void takeoutKeepsAnAccountsDevicesApart() {
        String record =
                "{'latitudeE7':10000000,'longitudeE7':20000000,'timestamp':'2024-05-20T17:30:00Z','deviceTag':%d}";
        PingFile file = read("{'locations':[" + record.formatted(5) + "," + record.formatted(-9) + "]}");

        assertThat(rows(file)).map(row -> row.split(" ", -1)[0]).containsExactly("log", "log--9");
        assertThat(file.notes()).extracting(Warning::code).containsExactly(FileNote.SEVERAL_DEVICES);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            asset,lat,lng,seen,sent~a,1,2,2024-05-20 10:00,2024-05-20 10:01 | COLUMN_AMBIGUOUS | --time-column
            asset,lat,lng,time,utc_offset~a,1,2,2024-05-20 10:00,-300       | NO_USABLE_PING   | -300
            asset,latE7,lngE7,ts~a,47.6,122.3,1716226200                    | NO_USABLE_PING   | whole number
            <kml><Track><when>1716226200</when></Track></kml>               | FILE_DAMAGED     | paired
            <kml><Placemark><LineString/></Placemark></kml>                 | NO_USABLE_PING   | no track
            {'features':[{'type':'Feature','geometry':{'type':'Polygon'}}]} | NO_USABLE_PING   | not a point
            {'timelineObjects':[]}                                          | FILE_UNSUPPORTED | Timeline
            """)
    void whatCannotBeReadSafelyIsRefused(String lines, FileProblem code, String word) {
        assertRefused(() -> read(lines.replace('~', '\n')), code, word);
    }

    private static PingFile asVan(String text) {
        return pings(file("log", text), "--asset van");
    }

    private static PingFile read(String text) {
        return pings(jsonFile("log.txt", text));
    }
}
