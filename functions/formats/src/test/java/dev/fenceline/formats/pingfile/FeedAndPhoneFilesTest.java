package dev.fenceline.formats.pingfile;

import static dev.fenceline.formats.testing.Inputs.assertRefused;
import static dev.fenceline.formats.testing.Inputs.file;
import static dev.fenceline.formats.testing.Inputs.jsonFile;
import static dev.fenceline.formats.testing.Inputs.pings;
import static dev.fenceline.formats.testing.Inputs.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.file.FileProblem;
import java.util.List;
import org.junit.jupiter.api.Test;

class FeedAndPhoneFilesTest {
    @Test
    void anAndroidTimelineGivesItsRawFixesAndThePathsOutsideTheirTime() {
        PingFile file = pings(jsonFile("me.json", """
                {'semanticSegments':[
                  {'visit':{'topCandidate':{'placeLocation':{'latLng':'9°, 9°'}}}},
                  {'timelinePath':[{'point':'47.1°, -122.1°','time':'2024-05-20T10:00:00.000-07:00'},
                                   {'point':'47.2°, -122.2°','time':'2024-05-20T10:06:00.000-07:00'},
                                   {'point':'nowhere','time':'2024-05-20T10:30:00.000-07:00'}]}],
                 'rawSignals':[
                  {'wifiScan':{}},
                  {'position':{'LatLng':'47.3°, -122.3°','timestamp':'2024-05-20T10:05:10.000-07:00',
                               'accuracyMeters':13,'speedMetersPerSecond':10}},
                  {'position':{'LatLng':'47.4°, -122.4°','timestamp':'2024-05-20T10:07:00.000-07:00'}}],
                 'userLocationProfile':{}}"""));

        assertThat(rows(file))
                .containsExactly(
                        "me 47.1 -122.1 2024-05-20T17:00:00Z",
                        "me 47.3 -122.3 2024-05-20T17:05:10Z",
                        "me 47.4 -122.4 2024-05-20T17:07:00Z");
        assertThat(file.pings().ping(1).accuracyMeters()).isEqualTo(13);
        assertThat(file.pings().ping(1).details().speedKph()).isEqualTo(36);
        assertThat(file.refusals().count()).isOne();
    }

    @Test
    void anIphoneTimelineCountsMinutesFromEachSegmentsStart() {
        assertThat(rows(pings(jsonFile("me.json", """
                [{'endTime':'2024-05-20T12:00:00.000+02:00','startTime':'2024-05-20T10:00:00.000+02:00',
                  'visit':{'topCandidate':{'placeLocation':'geo:9,9'}}},
                 {'endTime':'2024-05-20T14:00:00.000Z','startTime':'2024-05-20T12:00:00.000Z',
                  'timelinePath':[{'point':'geo:48.87,2.31','durationMinutesOffsetFromStartTime':'75'}]}]""")))).containsExactly("me 48.87 2.31 2024-05-20T13:15:00Z");
    }

    @Test
    void gtfsRealtimeNamesTheVehicleAndHasSpeedsInMetersASecond() {
        PingFile table = pings(file("feed.csv", """
                id,vehicle.vehicle.label,vehicle.vehicle.id,vehicle.position.latitude,vehicle.position.longitude,\
                vehicle.position.speed,vehicle.timestamp
                1,Airport,bus-7,47.6,-122.3,10,1716226200"""));
        PingFile feed = pings(jsonFile("feed.json", """
                {'header':{'timestamp':1716226999},'entity':[{'id':'0','alert':{}},{'id':'1','vehicle':{
                  'vehicle':{'id':'bus-7'},'position':{'latitude':47.6,'longitude':-122.3,'speed':10},'timestamp':'1716226200'}}]}"""));

        assertThat(List.of(table, feed)).allSatisfy(file -> {
            assertThat(rows(file)).containsExactly("bus-7 47.6 -122.3 2024-05-20T17:30:00Z");
            assertThat(file.pings().ping(0).details().speedKph()).isEqualTo(36);
            assertThat(file.refusals().count()).isZero();
        });
    }

    @Test
    void aGeoLifeTrackIsNamedWithAHeaderThatMakesItReadable() {
        String header = "lat,lon,zero,altitude,days,date,time";
        String row = "\n39.984702,116.318417,0,492,39744.1201851852,2008-10-23,02:53:04";

        assertRefused(
                () -> pings(file("a.plt", "Geolife trajectory\nWGS 84" + row)),
                FileProblem.FILE_UNSUPPORTED,
                "GeoLife",
                header);
        assertThat(rows(pings(file("a.plt", header + row), "--asset a")))
                .containsExactly("a 39.984702 116.318417 2008-10-23T02:53:04Z");
    }

    @Test
    void aColumbusLogHasTheYearFirstAndMayBePaddedWithZeroBytes() {
        PingFile file = pings(file("log.csv", """
                INDEX,TAG,DATE,TIME,LATITUDE N/S,LONGITUDE E/W,HEIGHT,SPEED,HEADING,VOX
                1\0\0,T,090430,094134,47.600000N,122.300000W,318\0,20\0\0,0\0,\0\0\0"""));

        assertThat(rows(file)).containsExactly("log 47.6 -122.3 2009-04-30T09:41:34Z");
        assertThat(file.pings().ping(0).details().speedKph()).isEqualTo(20);
    }

    @Test
    void anEmptyFileAndACommentAboveADocumentAreNamed() {
        assertRefused(() -> pings(file("a.gpx", "\n")), FileProblem.FILE_EMPTY, "empty");
        assertRefused(
                () -> pings(jsonFile("a.json", "// Export\n{'locations':[]}")), FileProblem.FILE_DAMAGED, "line 1");
    }

    @Test
    void degreesWithMinutesAreNamed() {
        assertRefused(
                () -> pings(file("a.csv", "asset,lat,lon,time\na,4736.0000N,12221.0000W,1716226200")),
                FileProblem.NO_USABLE_PING,
                "ddmm.mmmm",
                "TRUNC");
    }
}
