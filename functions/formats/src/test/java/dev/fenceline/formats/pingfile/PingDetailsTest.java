package dev.fenceline.formats.pingfile;

import static dev.fenceline.formats.testing.Inputs.file;
import static dev.fenceline.formats.testing.Inputs.jsonFile;
import static dev.fenceline.formats.testing.Inputs.pings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Ping;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PingDetailsTest {
    private static final String TRACK = """
            asset_id,ts,lat,lng,accuracy,speed_kph,event_data,stray,untimed,heard_until
            '12.0,2024-05-20T17:30:00Z,1,2,8,36,"{""order"":7}",,true,2024-05-20T17:40:00Z
            '12.0,2024-05-20T17:41:00Z,9,9,,,,true,,
            '12.0,2024-05-20T17:42:00Z,1,2,,,,,,
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            asset,lat,lng,ts,speed_kph~a,1,2,1716226200,10                  | ``               | 10
            asset,lat,lng,ts,Speed (km/h)~a,1,2,1716226200,10               | --speed-unit mph | 10
            asset,lat,lng,ts,speed,SpeedMph~a,1,2,1716226200,99,10          | ``               | 16.093
            asset,lat,lng,ts,Speed [m/s]~a,1,2,1716226200,10                | ``               | 36
            asset,lat,lng,ts,speed~a,1,2,1716226200,10 kn                   | ``               | 18.52
            asset,lat,lng,ts,speed,speed_unit~a,1,2,1716226200,10,knots     | ``               | 18.52
            mmsi,lat,lng,ts,SOG~a,1,2,1716226200,10                         | ``               | 18.52
            asset,lat,lng,ts,v~a,1,2,1716226200,10          | --speed-column v --speed-unit m/s | 36
            $GPRMC,173000,A,4736,N,12221,W,10,0,200524,,                    | ``               | 18.52
            {'_type':'location','lat':1,'lon':2,'tst':1716226200,'vel':10}  | ``               | 10
            {'locations':[{'latitudeE7':1000,'longitudeE7':2000,'timestampMs':'1716226200000','velocity':10}]} | `` | 36
            <gpx><trkpt lat='1' lon='2'><time>1716226200</time><extensions><t:speed>10</t:speed></extensions></trkpt></gpx> | `` | 36
            """)
    void speedIsTakenFromItsStatedUnit(String lines, String flags, double kph) {
        PingFile file = pings(jsonFile("log", lines.replace('~', '\n')), flags);

        assertThat(file.pings().ping(0).details().speedKph()).isEqualTo(kph);
        assertThat(file.notes()).isEmpty();
    }

    @Test
    void aSpeedOfUnknownUnitIsNotUsed() {
        PingFile file = pings(file("log", "asset,lat,lng,ts,speed\na,1,2,1716226200,10"));

        assertThat(file.pings().ping(0).details()).isEqualTo(Ping.Details.NONE);
        assertThat(file.notes()).singleElement().asString().contains("'speed'", "--speed-unit");
    }

    @Test
    void unusableDetailsCostOnlyThemselves() {
        PingFile file = pings(
                file(
                        "log",
                        "asset,lat,lng,ts,speed_kph,event_data\na,1,2,1716226200,fast,[]\nb,1,2,1716226200,-5,\nc,1,2,1716226200,-1,"));

        assertThat(IntStream.range(0, 3).mapToObj(row -> file.pings().ping(row).details()))
                .containsOnly(Ping.Details.NONE);
        assertThat(file.notes())
                .extracting(note -> note.message().substring(0, 20))
                .containsExactly("On line 2 and 1 more", "On line 2: event_dat");
    }

    @Test
    void anExportedTrackIsReadWholeButForItsStrays() {
        PingFile file = pings(file("track.csv", TRACK));

        assertThat(file.pings().assetId(0)).isEqualTo("12.0");
        assertThat(file.pings().ping(0))
                .isEqualTo(new Ping(
                        2, 1, 1716226200_000L, 8, new Ping.Details(36.0, "{\"order\":7}", true, 1716226800_000L)));
        assertThat(file.pings().ping(1)).isEqualTo(new Ping(2, 1, 1716226920_000L, 0));
        assertThat(file.strayCount()).isEqualTo(1);
        assertThat(pings(file("track.csv", TRACK), "--strays kept").pings().size())
                .isEqualTo(3);
    }

    @Test
    void jsonKeepsItsDataWholeAndAccuracyMayBeInFeet() {
        Ping ping = pings(jsonFile(
                        "log",
                        "{'asset':'a','lat':1,'lng':2,'ts':1716226200,'accuracy_ft':100,'event_data':{'lat':[1]}}"))
                .pings()
                .ping(0);

        assertThat(ping.details().eventData()).isEqualTo("{\"lat\":[1]}");
        assertThat(ping.accuracyMeters()).isEqualTo(30.48);
    }
}
