package dev.fenceline.formats.pingfile;

import static dev.fenceline.formats.testing.Inputs.file;
import static dev.fenceline.formats.testing.Inputs.pings;
import static dev.fenceline.formats.testing.Inputs.rows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.formats.file.Source;
import dev.fenceline.formats.value.Problem;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PingFileTest {
    private static final String HEADER = "device_id,lat,lng,ts\n";
    private static final String FERRY = "ferry 47.6 -122.35 2024-05-20T17:30:00Z";

    @ParameterizedTest
    @ValueSource(
            strings = {
                HEADER + "ferry,47.6,-122.35,1716226200",
                "\uFEFFPositions, \"May\r\n\r\n,,,\r\nSpeed,LONGITUDE,Latitude,Vehicle ID,Timestamp\r\n,,,,\r\n3,-122.35,47.6,ferry,2024-05-20 17:30:00\r\n \r\n",
                "sep=;\nAsset;Lat (°);Lon (°);Time (UTC)\nferry;47,6;-122,35;20.05.2024 17:30;\n",
                "MMSI\tBaseDateTime\tLAT\tLON\tVesselName\n ferry\u00a0\t2024-05-20T17:30:00\t47.6\t\u2212122.35\tSalish\n",
                "\"unit\",\"y\",\"x\",\"Time\n(UTC)\"\n\"ferry\", \"47,6\", \"-122,35\", \"1716226200000\"\n",
                "id|device|Date|Time|Latitude|Longitude\r1|ferry|5/20/2024|5:30 PM|47.6° N|122.35 W\r# the end",
                "vehicle_id,timestamp,route_id,trip_id,latitude,longitude,sign\nferry,2024-05-20T10:30:00-07:00,4,9,47.6,-122.35,",
                "asset,lat,lon,time,timezone\nferry,47.6,-122.35,2024-05-20 10:30,America/Los_Angeles",
                "device,UTC DATE,UTC TIME,LATITUDE,N/S,LONGITUDE,E/W\nferry,20240520,173000,47.6,N,122.35,W",
                "device,TSTAMP,lat,lat_dir,lon,lon_dir,valid\nferry,1716226200,47.6,N,-122.35,W,true",
                "device,date,time,Latitude (N),Longitude (°W)\nferry,2024-05-20 00:00:00,17:30:00,47.6,122.35",
                "device\ttime\tlat\tlon\nferry\t1716226200\t47°36'00.0\"N\tW 122º 21,0′",
                "asset,lat,lon,Time (-07:00)\nferry,47.6,-122.35,2024-05-20 10:30",
                "asset,lat,lon,Date (PDT),Time\nferry,47.6,-122.35,2024-05-20,10:30",
                "asset,lat,lon,Time (America/Argentina/Buenos_Aires)\nferry,47.6,-122.35,2024-05-20 14:30",
                "asset,lat,lon,Time (DD/MM/YYYY GMT)\nferry,47.6,-122.35,20/05/2024 17:30",
                "asset,lat,lon,Time (UTC-7)\nferry,47.6,-122.35,2024-05-20 10:30",
                "\n{\"asset_id\":\"ferry\",\"lat\":47.6,\"lon\":-122.35,\"ts\":1.7162262e9,\"accuracy\":null}\n\n",
                "[{\"Vehicle\":{\"id\":\"ferry\"},\"position\":{\"latitude\":47.6,\"longitude\":\"-122.35\"},\"time\":1716226200}]",
                "{\n \"updates\": [\n  {\"device_id\":\"ferry\",\"lat\":47.6,\"lng\":-122.35,\"ts\":1716226200}\n ]\n}",
                "<g:gpx xmlns:g='http://www.topografix.com/GPX/1/0'><g:name>Trip</g:name><g:wpt lat='1' lon='2'/><g:trk><g:name>"
                        + " ferry </g:name><g:trkseg><g:trkpt lat='47.6' lon='-122.35'><g:name>P1</g:name>"
                        + "<g:time>2024-05-20T17:30:00Z</g:time></g:trkpt></g:trkseg></g:trk></g:gpx>"
            })
    void everyLayoutGivesTheSamePing(String text) {
        PingFile file = read(text);

        assertThat(rows(file)).containsExactly(FERRY);
        assertThat(file.refusals().named()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1716226200.0",
                "1716226200000000",
                "1716226200000000000",
                "1,716,226,200",
                "20240520173000",
                "20240520T173000Z",
                "2024-05-20t17:30:00.000000z",
                "2024-05-20 23:00:00+0530",
                "2024-05-20 19:30:00+02",
                "2024-05-20T19:30+02:00[Europe/Oslo]",
                "2024-05-20 17:30:00 +0000 UTC",
                "2024-05-20 13:30 EDT",
                "2024/5/20 17:30",
                "20/05/2024 17:30:00",
                "5/20/24 17:30",
                "05/20/2024, 5:30:00\u202fp.m.",
                "20-May-24 17:30",
                "20-MAY-24 05.30.00.000000 PM",
                "20/May/2024:19:30:00 +0200",
                "20MAY2024:17:30:00",
                "May 20 2024  5:30:00:000PM",
                "May 20th, 2024 - 5:30 PM",
                "Mon May 20 13:30:00 EDT 2024",
                "Mon May 20 17:30:00 2024",
                "2024年5月20日 17:30",
                "2024. 5. 20. 17:30",
                "May 20, 2024 at 5:30 PM",
                "Mon, 20 May 2024 17:30:00 GMT",
                "Mon May 20 2024 10:30:00 GMT-0700 (Pacific Daylight Time)"
            })
    void everySpellingGivesTheSameTime(String time) {
        assertThat(rows(read(HEADER + "ferry,47.6,-122.35,\"" + time + "\""))).containsExactly(FERRY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', emptyValue = "", textBlock = """
            03/04/2024 12:05 AM | --date-order day-first   | 2024-04-03T00:05:00Z
            03/04/2024 12:05 PM | --date-order month-first | 2024-03-04T12:05:00Z
            04/04/2024 08:00    | ''                       | 2024-04-04T08:00:00Z
            03.04.2024 08:00    | ''                       | 2024-04-03T08:00:00Z
            2024-01-10 08:00    | --timezone Europe/Berlin | 2024-01-10T07:00:00Z
            2024-07-10 08:00    | --timezone Europe/Berlin | 2024-07-10T06:00:00Z
            2024-07-10 08:00Z   | --timezone Europe/Berlin | 2024-07-10T08:00:00Z
            1720598400          | --timezone Europe/Berlin | 2024-07-10T08:00:00Z
            2024-07-10 08:00 IST| --timezone Asia/Kolkata  | 2024-07-10T02:30:00Z
            """)
    void flagsSettleWhatATimeLeavesOpen(String time, String flags, String instant) {
        assertThat(rows(read(HEADER + "a,1,2," + time, flags))).containsExactly("a 1.0 2.0 " + instant);
    }

    @Test
    void aLaterDateSettlesTheOrderOfEarlierOnes() {
        PingFile file = read(HEADER + "a,1,2,03/04/2024 08:00\nbad\na,1,2,13/04/2024 08:00");

        assertThat(rows(file)).containsExactly("a 1.0 2.0 2024-04-03T08:00:00Z", "a 1.0 2.0 2024-04-13T08:00:00Z");
        assertThat(file.refusals().count()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            asset,lat,lng,ts~a,1,2,03/04/2024 08:00                        | line 2 may have the day or the month | --date-order day-first
            asset,lat,lng,ts,time~a,1,2,1716226200,1716226201              | 'ts', 'time'           | --time-column time
            device_id,Vehicle ID,lat,lng,ts~a,b,1,2,1716226200             | could be the asset     | --asset-column vehicle_id
            asset,lat,gps_lat,lng,ts~a,1,1,2,1716226200                    | could be the latitude  | --lat-column lat
            asset,lat,Länge,ts~a,1,2,1716226200                            | no longitude column    | --lng-column länge
            lat,lng,ts~1,2,1716226200                                      | no asset column        | --asset van
            id,lat,lng,ts~1,1,2,1716226200~2,1,2,1716226201~3,1,2,1716226202 | may number the rows  | --asset-column id
            asset,lat,lng,ts~a,1,2,2024-05-20 10:00 CST                    | 'CST'                  | --timezone -06:00
            asset,lat,lng,Time (ET)~a,1,2,2024-05-20 10:00                 | 'ET'                   | --timezone America/New_York
            asset,lat,lng,Time (Pacific Time)~a,1,2,2024-05-20 10:00       | 'Pacific'              | --timezone America/Vancouver
            asset,lat,lng,Local Date,Time~a,1,2,2024-05-20,10:00           | 'Local'                | --timezone UTC
            asset,lat,lng,local_time~a,1,2,2024-05-20 10:00                | 'local'                | --timezone UTC
            """)
    void anAmbiguousFileNamesTheCauseAndTheFlagThatSettlesIt(String lines, String cause, String flags) {
        String text = lines.replace('~', '\n');

        assertStops(file("pings.txt", text), cause, flags.split(" ", 2)[0]);
        assertThat(read(text, flags).pings().size()).isEqualTo(text.lines().count() - 1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a,91,2,1716226200,                 | lat is out of the range
            a,0,0,1716226200,                  | at 0,0
            a,NULL,2,1716226200,               | lat is missing
            a,47°60'N,2,1716226200,            | decimal degrees
            a,47.5°36'N,2,1716226200,          | decimal degrees
            a,-47.6 S,2,1716226200,            | decimal degrees
            a,47.6 E,2,1716226200,             | decimal degrees
            a,47,6,122,35,1716226200           | 6 cells
            a,1,2,,                            | ts is missing
            a,1,2,2024-05-20,                  | time of day
            a,1,2,2024-02-30 10:00,            | does not exist
            a,1,2,24-05-20 10:00,              | no known form
            a,1,2,2024-03-31 02:30,            | does not exist in Europe/Berlin
            a,1,2,2024-10-27 02:30,            | comes twice
            a,1,2,45432.73,                    | serial date
            a,1,2,1.71623E+12,                 | rounded by a spreadsheet
            3.56938E+14,1,2,1716226200,        | rounded by a spreadsheet
            a,1,2,2999-01-01 00:00,            | 5 minutes ahead
            a,1.5,2,1716226200,"1,500"         | thousands separator
            """)
    void aBadRowIsNamedByLineAndCostsOnlyItself(String row, String reason) {
        PingFile file = read(
                "Title\n\ndevice_id,lat,lng,ts,accuracy\n" + row + "\nferry,47.6,-122.35,1716226200,N/A",
                "--timezone Europe/Berlin");

        assertThat(rows(file)).containsExactly(FERRY);
        assertThat(file.refusals().named())
                .singleElement()
                .asString()
                .startsWith("line 4: ")
                .contains(reason);
    }

    @Test
    void aBadLineOfJsonOrPointOfGpxCostsOnlyItself() {
        PingFile json =
                read("{\"device_id\":\n{\"device_id\":\"ferry\",\"lat\":47.6,\"lng\":-122.35,\"ts\":1716226200}\n7");
        PingFile gpx = pings(
                file(
                        "ferry.gpx",
                        "<gpx><trk><trkseg>\n<trkpt lat='1' lon='2'/>\n<trkpt lat='47.6' lon='-122.35'><time>2024-05-20T17:30:00Z</time></trkpt></trkseg></trk></gpx>"));

        assertThat(rows(json)).isEqualTo(rows(gpx)).containsExactly(FERRY);
        assertThat(json.refusals().named()).extracting(Refusals.Refusal::line).containsExactly(1L, 3L);
        assertThat(gpx.refusals().named()).containsExactly(new Refusals.Refusal(2, "cell_missing", "ts is missing."));
    }

    @Test
    void aZoneInAChosenColumnsNameCounts() {
        assertThat(rows(read("asset,lat,lon,seen_pdt\nferry,47.6,-122.35,2024-05-20 10:30", "--time-column seen_pdt")))
                .containsExactly(FERRY);
    }

    @Test
    void aFixThatItsTrackerMarkedInvalidIsRefused() {
        PingFile file = read("asset,lat,lon,ts,valid\nferry,47.6,-122.35,1716226200,t\nferry,1,2,1716226260,f");

        assertThat(rows(file)).containsExactly(FERRY);
        assertThat(file.refusals().named()).singleElement().asString().contains("line 3", "not valid");
    }

    @Test
    void namelessTracksAreOneAssetOnlyIfTheyFollowOneAnother() {
        String overlapping = "<gpx>" + track(0, 2) + "\n" + track(1, 3) + "</gpx>";

        assertStops(file("two.gpx", overlapping), "line 1", "line 2", "overlap", "--asset");
        assertThat(read(overlapping, "--asset van").pings().size()).isEqualTo(4);
        assertThat(read("<gpx>" + track(2, 3) + track(0, 2) + "</gpx>").pings().assetCount())
                .isEqualTo(1);
    }

    private static String track(int firstMinute, int lastMinute) {
        String point = "<trkpt lat='1' lon='2'><time>2024-05-20T17:0%d:00Z</time></trkpt>";
        return "<trk><trkseg>" + point.formatted(firstMinute) + point.formatted(lastMinute) + "</trkseg></trk>";
    }

    @Test
    void aLongIdThatADataFrameMadeRealKeepsItsDigits() {
        assertThat(rows(read("{\"mmsi\":367123450.0,\"lat\":1,\"lon\":2,\"ts\":1716226200}")))
                .containsExactly("367123450 1.0 2.0 2024-05-20T17:30:00Z");
    }

    @Test
    void joinedFilesAreEachReadByTheirOwnHeader() {
        PingFile file =
                read(HEADER + "ferry,47.6,-122.35,1716226200\n\uFEFFdevice_id,lng,lat,ts\nbus,10,50,1716226201");

        assertThat(rows(file)).containsExactly(FERRY, "bus 50.0 10.0 2024-05-20T17:30:01Z");
    }

    @Test
    void oneIdInTwoSpellingsIsOneAssetButLeadingZerosCount() {
        PingTable pings = read(HEADER
                        + String.join(",1,2,1716226200\n", "42", "42.0", "042", "Zo\u00eb", "Zoe\u0308", ""))
                .pings();

        assertThat(IntStream.range(0, pings.assetCount()).mapToObj(pings::assetId))
                .containsExactly("42", "042", "Zoë");
    }

    @Test
    void theLimitOfPingsASecondAppliesAsInTheService() {
        PingFile file = read(HEADER + "a,1,2,1716226200.5\n".repeat(10) + "a,1,2,1716226200.1\nb,1,2,1716226200.9");

        assertThat(file.pings().size()).isEqualTo(11);
        assertThat(file.refusals().named()).singleElement().asString().contains("line 11", "10 pings per second");
    }

    @Test
    void aFileThatCannotBeUsedSaysWhy() {
        String accented = HEADER + "a,1,2,1716226200\n".repeat(9_000) + "Zoë,1,2,1716226200";
        assertStops(Source.of("latin.csv", accented.getBytes(ISO_8859_1)), "not UTF-8");
        assertStops(Source.of("wide.csv", accented.getBytes(UTF_16)), "not UTF-8");
        assertStops(Source.of("day.csv.gz", new byte[] {0x1f, (byte) 0x8b, 8}), "cut short");
        assertStops(file("empty.csv", " \n"), "empty");
        assertStops(file("bad.csv", HEADER + "a,139,35,1716226200"), "no usable ping", "line 2", "swapped");
        assertStops(
                file("quote.csv", HEADER + "a,1,2,1716226200\n\"b,1,2,1716226200\nc,1,2,1716226200"),
                "line 2",
                "quote");
        assertStops(
                file("mixed.csv", HEADER + "a,1,2,13/04/2024 08:00\na,1,2,04/14/2024 08:00"),
                "line 2",
                "line 3",
                "one order");
    }

    @Test
    void anExternalEntityIsNotResolved() {
        Source gpx = file(
                "track.gpx",
                "<!DOCTYPE gpx [<!ENTITY e SYSTEM 'secret.txt'>]><gpx><trk><name>&e;</name><trkseg>"
                        + "<trkpt lat='1' lon='2'><time>2024-05-20T17:30:00Z</time></trkpt></trkseg></trk></gpx>");

        assertStops(gpx, "DOCTYPE");
    }

    private static void assertStops(Source source, String... words) {
        assertThatThrownBy(() -> pings(source))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith(source.name() + ": ")
                .satisfies(problem -> assertThat(
                                problem.getMessage().substring(source.name().length()))
                        .contains(words));
    }

    private PingFile read(String text) {
        return read(text, "");
    }

    private PingFile read(String text, String flags) {
        return pings(file("pings.txt", text), flags);
    }
}
