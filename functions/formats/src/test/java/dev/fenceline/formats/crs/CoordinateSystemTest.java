package dev.fenceline.formats.crs;

import static dev.fenceline.formats.testing.Inputs.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fenceline.engine.LonLat;
import dev.fenceline.formats.file.FileProblem;
import java.util.List;
import net.sf.geographiclib.Geodesic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected positions are PROJ 9.1's. */
class CoordinateSystemTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            2056 | 2711453.43 | 1208035.15 | 8.904500 | 47.014000 | PROJCS["CH1903+_LV95",GEOGCS["GCS_CH1903+",DATUM["D_CH1903+",SPHEROID["Bessel_1841",6377397.155,299.1528128]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Hotine_Oblique_Mercator_Azimuth_Center"],PARAMETER["False_Easting",2600000.0],PARAMETER["False_Northing",1200000.0],PARAMETER["Scale_Factor",1.0],PARAMETER["Azimuth",90.0],PARAMETER["Longitude_Of_Center",7.43958333333333],PARAMETER["Latitude_Of_Center",46.9524055555556],UNIT["Meter",1.0]]
            2100 | 607613.25 | 4317447.79 | 25.244500 | 39.002000 | PROJCS["Greek_Grid",GEOGCS["GCS_GGRS_1987",DATUM["D_GGRS_1987",SPHEROID["GRS_1980",6378137.0,298.257222101]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",24.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]
            2263 | 1354022.41 | 294770.90 | -72.661000 | 40.968000 | PROJCS["NAD_1983_StatePlane_New_York_Long_Island_FIPS_3104_Feet",GEOGCS["GCS_North_American_1983",DATUM["D_North_American_1983",SPHEROID["GRS_1980",6378137.0,298.257222101]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Lambert_Conformal_Conic"],PARAMETER["False_Easting",984250.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",-74.0],PARAMETER["Standard_Parallel_1",41.0333333333333],PARAMETER["Standard_Parallel_2",40.6666666666667],PARAMETER["Latitude_Of_Origin",40.1666666666667],UNIT["US survey foot",0.304800609601219]]
            3035 | 4686915.77 | 4192569.87 | 16.686500 | 60.678000 | PROJCS["ETRS_1989_LAEA",GEOGCS["GCS_ETRS_1989",DATUM["D_ETRS_1989",SPHEROID["GRS_1980",6378137.0,298.257222101]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Lambert_Azimuthal_Equal_Area"],PARAMETER["False_Easting",4321000.0],PARAMETER["False_Northing",3210000.0],PARAMETER["Central_Meridian",10.0],PARAMETER["Latitude_Of_Origin",52.0],UNIT["Meter",1.0]]
            3078 | 575281.93 | 568920.24 | -85.031500 | 45.668000 | PROJCS["NAD_1983_Michigan_GeoRef_Meters",GEOGCS["GCS_North_American_1983",DATUM["D_North_American_1983",SPHEROID["GRS_1980",6378137.0,298.257222101]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Hotine_Oblique_Mercator_Azimuth_Natural_Origin"],PARAMETER["False_Easting",2546731.496],PARAMETER["False_Northing",-4354009.816],PARAMETER["Scale_Factor",0.9996],PARAMETER["Azimuth",-22.74444],PARAMETER["Longitude_Of_Center",-86.0],PARAMETER["Latitude_Of_Center",45.3091666666667],UNIT["Meter",1.0]]
            3994 | 6542057.52 | -3548309.03 | 177.756500 | -39.000000 | PROJCS["WGS_1984_Mercator_41",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Mercator"],PARAMETER["False_Easting",0.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",100.0],PARAMETER["Standard_Parallel_1",-41.0],UNIT["Meter",1.0]]
            5514 | -427582.91 | -1117078.33 | 18.895500 | 49.728000 | PROJCS["S-JTSK_Krovak_East_North",GEOGCS["GCS_S_JTSK",DATUM["D_S_JTSK",SPHEROID["Bessel_1841",6377397.155,299.1528128]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Krovak"],PARAMETER["False_Easting",0.0],PARAMETER["False_Northing",0.0],PARAMETER["Pseudo_Standard_Parallel_1",78.5],PARAMETER["Scale_Factor",0.9999],PARAMETER["Azimuth",30.28813975277778],PARAMETER["Longitude_Of_Center",24.83333333333333],PARAMETER["Latitude_Of_Center",49.5],PARAMETER["X_Scale",-1.0],PARAMETER["Y_Scale",1.0],PARAMETER["XY_Plane_Rotation",90.0],UNIT["Meter",1.0]]
            27572 | 698362.05 | 2291534.85 | 3.645000 | 47.616000 | PROJCS["NTF_Paris_Lambert_Zone_II",GEOGCS["GCS_NTF_Paris",DATUM["D_NTF",SPHEROID["Clarke_1880_IGN",6378249.2,293.466021293627]],PRIMEM["Paris",2.33722917],UNIT["Grad",0.0157079632679489]],PROJECTION["Lambert_Conformal_Conic"],PARAMETER["False_Easting",600000.0],PARAMETER["False_Northing",2200000.0],PARAMETER["Central_Meridian",0.0],PARAMETER["Standard_Parallel_1",52.0],PARAMETER["Scale_Factor",0.99987742],PARAMETER["Latitude_Of_Origin",52.0],UNIT["Meter",1.0]]
            28992 | 183900.31 | 503677.33 | 5.813000 | 52.520000 | PROJCS["RD_New",GEOGCS["GCS_Amersfoort",DATUM["D_Amersfoort",SPHEROID["Bessel_1841",6377397.155,299.1528128]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Double_Stereographic"],PARAMETER["False_Easting",155000.0],PARAMETER["False_Northing",463000.0],PARAMETER["Central_Meridian",5.38763888888889],PARAMETER["Scale_Factor",0.9999079],PARAMETER["Latitude_Of_Origin",52.1561605555556],UNIT["Meter",1.0]]
            31251 | 52851.64 | 237474.19 | 11.031500 | 47.274000 | PROJCS["MGI_Ferro_Austria_GK_West",GEOGCS["GCS_MGI_Ferro",DATUM["D_MGI",SPHEROID["Bessel_1841",6377397.155,299.1528128]],PRIMEM["Ferro",-17.6666666666667],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",0.0],PARAMETER["False_Northing",-5000000.0],PARAMETER["Central_Meridian",28.0],PARAMETER["Scale_Factor",1.0],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]
            """)
    void aCodeAndEsrisTextLeadToTheSamePlaceAsInProj(int code, double x, double y, double lon, double lat, String prj) {
        assertThat(List.of(CoordinateSystem.named("EPSG:" + code), CoordinateSystem.described(prj)))
                .allSatisfy(system -> {
                    LonLat place = system.toLonLat(x, y);
                    assertThat(place.lon()).isCloseTo(lon, within(1e-4));
                    assertThat(place.lat()).isCloseTo(lat, within(1e-4));
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            EPSG:3844 | 587700.43 | 326177.22 | 26.1 | 44.43 | 3
            PROJCS["Pulkovo_1942_Adj_58_Stereo_70",GEOGCS["GCS_Pulkovo_1942_Adj_1958",DATUM["D_Pulkovo_1942_Adj_1958",SPHEROID["Krasovsky_1940",6378245.0,298.3]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Double_Stereographic"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",500000.0],PARAMETER["Central_Meridian",25.0],PARAMETER["Scale_Factor",0.99975],PARAMETER["Latitude_Of_Origin",46.0],UNIT["Meter",1.0]] | 587700.43 | 326177.22 | 26.1 | 44.43 | 3
            PROJCS["MGI_Ferro_Austria_GK_East",GEOGCS["GCS_MGI_Ferro",DATUM["D_MGI",SPHEROID["Bessel_1841",6377397.155,299.1528128]],PRIMEM["Ferro",-17.6666666666667],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",0.0],PARAMETER["False_Northing",-5000000.0],PARAMETER["Central_Meridian",34.0],PARAMETER["Scale_Factor",1.0],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]] | 2814.77 | 340177.44 | 16.37 | 48.2 | 2
            PROJCS["WGS_1984_EPSG_Alaska_Polar_Stereographic",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Polar_Stereographic"],PARAMETER["latitude_of_origin",90.0],PARAMETER["central_meridian",-150.0],PARAMETER["scale_factor",0.994],PARAMETER["false_easting",2000000.0],PARAMETER["false_northing",2000000.0],UNIT["Meter",1.0]] | 2005696.46 | -1263830.33 | -149.9 | 61.2 | 2
            EPSG:23030 | 440707.18 | 4472597.43 | -3.7 | 40.4 | 2
            EPSG:26904 | 618246.82 | 2355777.86 | -157.86 | 21.3 | 2
            EPSG:2053 | -20006.58 | 2887928.81 | 29.2 | -26.1 | 2
            """)
    void aPlaceIsAsNearAsTheNoteSays(String system, double x, double y, double lon, double lat, int meters) {
        CoordinateSystem read =
                system.contains("[") ? CoordinateSystem.described(system) : CoordinateSystem.named(system);

        LonLat place = read.toLonLat(x, y);

        assertThat(Geodesic.WGS84.Inverse(lat, lon, place.lat(), place.lon()).s12)
                .isLessThan(meters);
        assertThat(read.note().orElseThrow().message()).contains("about " + meters + " m");
    }

    @Test
    void aDatumIsNotShiftedOutsideItsRegion() {
        assertRefused(
                () -> CoordinateSystem.named("EPSG:4277").toLonLat(100, 10),
                FileProblem.CRS_MISFIT,
                "outside the region");
    }

    @Test
    void valuesThatWouldMakeTheLibraryLoopForeverAreRefused() {
        String prj = """
                PROJCS["Spun",GEOGCS["g",DATUM["d",SPHEROID["s",6378137,298.257]],PRIMEM["m",0],UNIT["d",0.0174532925199433]],
                PROJECTION["Transverse_Mercator"],PARAMETER["Central_Meridian",9e30],UNIT["Meter",1]]""";

        assertRefused(() -> CoordinateSystem.described(prj), FileProblem.CRS_UNKNOWN, "Spun");
        String krovak = prj.replace("Spun", "East_North")
                .replace("Transverse_Mercator", "Krovak")
                .replace("Central_Meridian\",9e30", "Scale_Factor\",-1");
        assertRefused(() -> CoordinateSystem.described(krovak), FileProblem.CRS_UNKNOWN, "East_North");
    }

    @Test
    void aLocalGridPlacesNothing() {
        CoordinateSystem grid = CoordinateSystem.described("LOCAL_CS[\"Site grid\",UNIT[\"metre\",1]]");

        assertThat(grid.isLonLat()).isFalse();
        assertRefused(() -> grid.toLonLat(10, 20), FileProblem.CRS_UNKNOWN, "local grid", "Site grid");
    }

    @Test
    void nad27IsShiftedThoughThereIsNoGrid() {
        assertThat(CoordinateSystem.named("EPSG:4267").toLonLat(-122, 37).lon()).isCloseTo(-122.00106, within(1e-4));
    }

    @Test
    void whatCouldBeFarOffIsRefused() {
        String unknownDatum = "GEOGCS[\"Mine\",DATUM[\"D_Mine\",SPHEROID[\"Bessel\",6377397.155,299.15]],"
                + "PRIMEM[\"Greenwich\",0],UNIT[\"Degree\",0.0174532925199433]]";

        assertRefused(() -> CoordinateSystem.described(unknownDatum), FileProblem.CRS_UNKNOWN, "no known shift");
        assertRefused(() -> CoordinateSystem.named("EPSG:4807"), FileProblem.CRS_UNKNOWN, "4807"); // In grads.
        assertRefused(() -> CoordinateSystem.named("EPSG:5880"), FileProblem.CRS_UNKNOWN, "Polyconic", "ogr2ogr");
        assertRefused(() -> CoordinateSystem.described("PROJCS[\"Cut"), FileProblem.CRS_UNKNOWN, "damaged");
    }
}
