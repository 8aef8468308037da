package dev.fenceline.local.demo;

import static dev.fenceline.local.demo.Spot.path;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The demo's fences and vehicles. All are invented, and all start outside every fence. */
final class Town {
    static final String MARKET = "Market square";
    private static final double MARKET_WEST_METERS = 200;

    /** It stands on the market's western line, and its GPS wanders up to 11 m to either side. */
    static final Vehicle PARKED = new Vehicle(
            "food-truck",
            12,
            path(191, -200, 209, -196, 194, -207, 211, -203, 189, -194, 206, -209, 196, -192, 210, -199));

    /** Its first street leads through a tunnel, in which lies a dock. */
    static final Vehicle TUNNELLER = new Vehicle("van-3", 20, path(-20, 540, 500, 540, 500, 660, -240, 660, -240, 540));

    /** It brings an order along the town's southern edge, and is announced a minute ahead. */
    static final Vehicle COURIER = new Vehicle("bike-8", 15, path(-805, -603, 805, -603, 805, -804, -805, -804));

    static final String ORDER_ID = "order-41";

    private static final Spot DOCK = new Spot(160, 540);
    private static final double HALF_TUNNEL_METERS = 115;

    /** Faster than traffic, so that something happens every few seconds. */
    static final List<Vehicle> VEHICLES = List.of(
            new Vehicle("van-1", 30, path(-490, 402, 402, 402, 402, -402, -805, -402, -805, 402)),
            new Vehicle(
                    "van-2",
                    22,
                    path(0, 200, 0, 260, 130, 260, 130, 260, 0, 260, 0, -402, -402, -402, -402, 201, 0, 201)),
            new Vehicle("bus-7", 20, path(-805, 120, -805, 0, 805, 0, 805, 402, -805, 402)),
            new Vehicle(
                    "bike-3",
                    14,
                    path(
                            402, -385, 402, -201, 300, -201, 300, -201, 402, -201, 402, 201, 603, 201, 603, -402, 402,
                            -402)),
            COURIER,
            TUNNELLER,
            PARKED);

    record Geometry(String type, List<?> coordinates) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Properties(
            String name,
            @Nullable Integer radiusMeters,
            @Nullable Integer dwellSeconds,
            @Nullable List<String> assets,
            @Nullable Integer approachSeconds) {
        Properties(String name, @Nullable Integer radiusMeters, @Nullable Integer dwellSeconds) {
            this(name, radiusMeters, dwellSeconds, null, null);
        }
    }

    record Feature(String type, String id, Properties properties, Geometry geometry) {}

    record FeatureCollection(String type, List<Feature> features) {}

    /** The first van drives through it. */
    static final Feature CAR_WASH = carWash(new Spot(-130, 402));

    static final FeatureCollection FENCES = new FeatureCollection(
            "FeatureCollection",
            List.of(
                    // A block too far south, until the demo mends it.
                    carWash(new Spot(-130, 300)),
                    fence(
                            "charging-hub",
                            new Properties("Charging hub", 70, null),
                            new Geometry("Point", new Spot(-402, 402).position())),
                    fence(
                            ORDER_ID,
                            new Properties("Order 41", 60, null, List.of(COURIER.id()), 60),
                            new Geometry("Point", new Spot(603, -603).position())),
                    fence("dock", new Properties("Tunnel dock", 70, null), new Geometry("Point", DOCK.position())),
                    fence(
                            "depot",
                            new Properties("Depot", null, 8),
                            polygon(path(40, 110, 330, 110, 330, 240, 220, 240, 220, 350, 40, 350, 40, 110))),
                    fence(
                            "market",
                            new Properties(MARKET, null, null),
                            polygon(path(200, -330, 470, -330, 520, -215, 470, -100, 200, -100, 200, -330))),
                    fence(
                            "school",
                            new Properties("School zone", null, null),
                            polygon(path(-600, -480, -250, -480, -250, -170, -470, -170, -600, -300, -600, -480))),
                    fence(
                            "bus-lane",
                            new Properties("Bus lane", 35, null),
                            new Geometry("LineString", positions(path(-640, 0, 805, 0, 805, 260))))));

    private Town() {}

    /** By the drawn line alone, with no margin. */
    static boolean isEastOfMarketLine(Spot spot) {
        return spot.eastMeters() > MARKET_WEST_METERS;
    }

    /** There, a tracker knows where it is and cannot say so. */
    static boolean isInTunnel(Spot spot) {
        return spot.metersTo(DOCK) < HALF_TUNNEL_METERS;
    }

    private static Feature carWash(Spot centre) {
        return fence("car-wash", new Properties("Car wash", 60, null), new Geometry("Point", centre.position()));
    }

    private static Feature fence(String id, Properties properties, Geometry geometry) {
        return new Feature("Feature", id, properties, geometry);
    }

    private static Geometry polygon(List<Spot> ring) {
        return new Geometry("Polygon", List.of(positions(ring)));
    }

    private static List<List<Double>> positions(List<Spot> spots) {
        return spots.stream().map(Spot::position).toList();
    }
}
