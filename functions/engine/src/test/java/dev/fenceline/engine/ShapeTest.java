package dev.fenceline.engine;

import static dev.fenceline.engine.FenceRules.DEFAULTS;
import static dev.fenceline.engine.Site.HOME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapeTest {
    private final List<String> warnings = new ArrayList<>();

    private Shape area(double... shell) {
        return Shape.polygons(List.of(List.of(shell)), warnings::add);
    }

    private static double depth(Shape shape, double lon, double lat) {
        return shape.depthMeters(lon, lat, 1000);
    }

    @Test
    void anOpenRingIsClosedWithoutAWarning() {
        assertThat(area(1, 1, 2, 1, 2, 1, 2, 2)).isEqualTo(area(1, 1, 2, 1, 2, 2, 1, 1));
        assertThat(warnings).isEmpty();
    }

    @Test
    void everySpellingOfABoxOnTheAntimeridianIsOneUncutArea() {
        List<Shape> spellings = List.of(
                area(178, 3, -178, 3, -178, 4, 178, 4),
                area(178, 3, 182, 3, 182, 4, 178, 4),
                area(-182, 3, -178, 3, -178, 4, -182, 4),
                Site.parts(
                        new double[] {178, 3, 180, 3, 180, 4, 178, 4},
                        new double[] {-179.99999999, 3, -178, 3, -178, 4, -180, 4}));
        assertThat(spellings).allSatisfy(shape -> {
            assertThat(new double[] {depth(shape, 180, 3.5), depth(shape, -180, 3.5), depth(shape, -179.99999, 3.5)})
                    .containsOnly(1000);
            assertThat(depth(shape, 0, 3.5)).isEqualTo(-1000);
            assertThat(shape.bounds()).isEqualTo(new Bounds(178, 3, -178, 4));
            assertThat(shape.boundsIntersect(new Bounds(-179, 0, -170, 9))).isTrue();
            assertThat(shape.boundsIntersect(new Bounds(-170, 0, 170, 9))).isFalse();
        });
        assertThat(warnings).isEmpty();
    }

    @Test
    void theAntimeridianIsABoundaryWhereOnlyOneSideIsCovered() {
        Shape steps = Site.parts(
                new double[] {179, -1, 180, -1, 180, 2, 179, 2}, new double[] {-180, 1, -179, 1, -179, 2, -180, 2});
        assertThat(depth(steps, 179.999, 0)).isCloseTo(111.32, within(0.01));
        assertThat(depth(steps, -179.999, 0)).isCloseTo(-111.32, within(0.01));
        assertThat(depth(steps, 179.999, 1.5)).isEqualTo(1000);
    }

    @Test
    void aSmallFenceCutByTheAntimeridianIsOnePart() {
        assertThat(Site.area(new Site(180, 20).box(-35, -35, 35, 35)).shrunkEnterMarginMeters(15))
                .isEmpty();
    }

    @Test
    void aPolarCapHasNoBoundaryAtItsCuts() {
        List<Shape> spellings = List.of(
                area(-180, -75, 180, -75, 180, -90, -180, -90),
                area(10, -75, 130, -75, -110, -75),
                area(10, -75, -110, -75, 130, -75),
                area(-180, -75, -60, -75, 60, -75, 180, -75, 180, -90, 0, -90, -180, -90));
        assertThat(spellings).allSatisfy(cap -> {
            assertThat(new double[] {
                        depth(cap, 40, -90), depth(cap, 180, -80), depth(cap, 10, -80), depth(cap, -180, -89.99999)
                    })
                    .containsOnly(1000);
            assertThat(depth(cap, 180, -74.999)).isCloseTo(-111.62, within(0.01));
            assertThat(depth(cap, 0, 90)).isEqualTo(-1000);
        });
        assertThat(depth(area(0, 80, 120, 80, -120, 80), 77, 90)).isEqualTo(1000);
        assertThat(warnings).isEmpty();
    }

    @Test
    void theWholeWorldHasNoBoundary() {
        Journey.past(area(-180, -90, 180, -90, 180, 90, -180, 90))
                .ping(0, new LonLat(180, 90), 0)
                .ping(1, new LonLat(-180, -90), 9000)
                .gives("enter site 0 first_seen");
    }

    @Test
    void aSelfCrossingRingKeepsBothLobes() {
        Shape bow = area(0, 0, 2, 2, 2, 0, 0, 2);
        assertThat(new double[] {depth(bow, 0.2, 1), depth(bow, 1.8, 1), depth(bow, 1, 1.8)})
                .containsExactly(1000, 1000, -1000);
        assertThat(warnings).singleElement().asString().contains("crosses");
    }

    @Test
    void whatARingGoesRoundTwiceStaysInside() {
        Shape looped = area(0, 0, 4, 0, 4, 3, 1, 3, 1, 1, 3, 1, 3, 4, 0, 4);
        assertThat(new double[] {depth(looped, 2, 2), depth(looped, 1, 2)}).containsOnly(1000);
        assertThat(depth(area(0, 0, 1, 0, 1, 1, 0, 0, 1, 0, 1, 1), 0.7, 0.3)).isEqualTo(1000);
    }

    @Test
    void overlappingPartsMergeWithNoBoundaryBetweenThem() {
        Shape merged = Shape.polygons(
                List.of(List.of(new double[] {0, 0, 2, 0, 2, 2, 0, 2}), List.of(new double[] {1, 0, 3, 0, 3, 2, 1, 2})),
                warnings::add);
        assertThat(new double[] {depth(merged, 1, 1), depth(merged, 1.5, 1), depth(merged, 2, 1)})
                .containsOnly(1000);
        assertThat(warnings).singleElement().asString().contains("merged");
    }

    @Test
    void aHoleOutsideItsShellIsKeptAsArea() {
        Shape shape = Shape.polygons(
                List.of(List.of(new double[] {0, 0, 1, 0, 1, 1}, new double[] {5, 0, 6, 0, 6, 1})), warnings::add);
        assertThat(new double[] {depth(shape, 0.7, 0.3), depth(shape, 5.7, 0.3)})
                .containsOnly(1000);
        assertThat(warnings).singleElement().asString().contains("hole");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            37 -122 38 -122 38 -121              | swapped
            10 120 11 120 11 121                 | latitude from -90 to 90
            500000 4100000 500100 4100000 500100 4100100 | projected
            1 1 2 2 3 3                          | no area
            0.1 0.3 0.2 0.6 0.7 2.1              | no area
            1 1 1 1                              | no area
            1 1 NaN 2 3 1                        | finite
            1 1 2                                | latitude
            """)
    void aBadRingIsRefusedWithItsCause(String numbers, String cause) {
        double[] ring = Arrays.stream(numbers.split(" "))
                .mapToDouble(Double::parseDouble)
                .toArray();
        assertThatThrownBy(() -> area(ring))
                .isInstanceOf(InvalidFenceException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void limitsAreNamed() {
        assertThatThrownBy(() -> area(new Random(1).doubles(200_002).toArray()))
                .hasMessageContaining("limit is 100000");
        assertThatThrownBy(() -> area(new Random(1).doubles(200_000).toArray()))
                .hasMessageContaining("more than 10000 times");
        double[] retraced = IntStream.range(0, 100_000)
                .mapToDouble(i -> new double[] {1, 1, 2, 1, 2, 2}[i % 6])
                .toArray();
        assertThatThrownBy(() -> area(retraced)).hasMessageContaining("too intricate");
        assertThatThrownBy(() -> Shape.polygons(List.of(), warnings::add)).hasMessageContaining("no area");
        assertThatThrownBy(() -> Shape.circle(new LonLat(1, 1), 0)).hasMessageContaining("radius_meters");
        assertThatThrownBy(() -> DEFAULTS.withMargins(25, 25)).hasMessageContaining("exit_margin_meters");
        assertThatThrownBy(() -> DEFAULTS.withDebounceMillis(-1)).hasMessageContaining("debounce_seconds");
    }

    @ParameterizedTest
    @CsvSource({"20, 20, 0", "44, 44, 7", "50, 3000, 10", "7000, 40, 5", "59, 59, 14.5"})
    void theEnterMarginShrinksWithTheLargestCircle(double width, double length, double margin) {
        assertThat(Site.area(HOME.box(0, 0, width, length)).shrunkEnterMarginMeters(15))
                .hasValueCloseTo(margin, within(0.05));
        assertThat(Shape.circle(HOME.at(0, 0), Math.min(width, length) / 2).shrunkEnterMarginMeters(15))
                .hasValue(margin);
    }

    @Test
    void eachPartReportsItsOwnRingsAndMargin() {
        Shape shape = Site.parts(new double[] {1, 1, 2, 1, 2, 2}, HOME.box(0, 0, 20, 20));
        assertThat(shape.parts(15)).extracting(Shape.Part::enterMarginMeters).containsExactly(15.0, 0.0);
        assertThat(shape.parts(15).get(0).lines()).containsExactly(new double[] {1, 1, 2, 1, 2, 2, 1, 1});
        assertThat(shape.enterMarginMetersAt(HOME.at(-50, 0), 15)).isZero();
        assertThat(shape.enterMarginMetersAt(new LonLat(1.7, 1.3), 15)).isEqualTo(15);
        assertThat(Shape.circle(HOME.at(0, 0), 20).enterMarginMetersAt(HOME.at(0, 0), 15))
                .isEqualTo(5);
    }

    @Test
    void aLongDiagonalStripHasTheMarginOfItsWidth() {
        // 0.0006° of longitude is 66.8 m at the equator, and the strip runs at very nearly 45°.
        assertThat(area(0, 0, 0.0006, 0, 1.0006, 1, 1, 1).shrunkEnterMarginMeters(15))
                .hasValueCloseTo(8.53, within(0.05));
    }
}
