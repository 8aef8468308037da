package dev.fenceline.bench.stack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.testing.EmulatedStack;
import dev.fenceline.aws.testing.Pipeline;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.Service;
import dev.fenceline.service.keys.Scope;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A new owner on an emulated stack. Its fences are octagons, about 300 m across, on a grid of plots. */
public final class Customer {
    private static final int PLOTS_PER_ROW = 250;
    private static final double PLOT_DEGREES = 0.01;
    private static final double RADIUS_DEGREES = 0.002;
    private static final int FENCES_PER_REQUEST = 2_500;

    private final Pipeline pipeline;
    private final String key;

    public Customer(EmulatedStack stack, Pipeline pipeline) {
        this.pipeline = pipeline;
        this.key = new Service(stack.backend(), null)
                .keys()
                .create(Ids.random("").substring(0, 12), Scope.ADMIN, null)
                .key();
    }

    public String key() {
        return key;
    }

    /** @param properties the members of each fence's properties, with single quotes */
    public void saveFences(int count, String properties) {
        for (int from = 0; from < count; from += FENCES_PER_REQUEST) {
            post(
                    "/fences",
                    IntStream.range(from, Math.min(count, from + FENCES_PER_REQUEST))
                            .mapToObj(plot -> fence(plot, properties))
                            .collect(Collectors.joining(",", "{'type':'FeatureCollection','features':[", "]}")));
        }
    }

    /** A small circle for one asset, on a plot that no vehicle comes to. */
    public void saveOrder(int number, String asset) {
        post(
                "/fences",
                String.format(
                        Locale.ROOT,
                        "{'type':'Point','id':'order-%d','radius_meters':100,'coordinates':[%.6f,%.6f],'properties':{'assets':['%s'],'event_data':{'order':%1$d}}}",
                        number,
                        lon(PLOTS_PER_ROW + number),
                        lat(PLOTS_PER_ROW + number),
                        asset));
    }

    public void deleteOrder(int number) {
        pipeline.call(key, "DELETE", "/fences/order-" + number, "").ok();
    }

    public void subscribe(String url) {
        post("/subscriptions", "{'callback_url':'" + url + "'}");
    }

    public void send(List<String> pings) {
        post("/locations", updates(pings));
    }

    public JsonNode list(String path) {
        return get(path).get("items");
    }

    public JsonNode get(String target) {
        return pipeline.call(key, "GET", target, "").ok();
    }

    public static String updates(List<String> pings) {
        return "{'updates':[" + String.join(",", pings) + "]}";
    }

    /** A ping in the middle of a plot's fence, or well outside it. */
    public static String ping(String asset, int plot, boolean inside, long timeMillis) {
        return String.format(
                Locale.ROOT,
                "{'device_id':'%s','lat':%.6f,'lng':%.6f,'ts':%d,'accuracy':8}",
                asset,
                lat(plot) + (inside ? 0 : PLOT_DEGREES / 2),
                lon(plot),
                timeMillis);
    }

    private void post(String path, String json) {
        pipeline.call(key, "POST", path, json).ok();
    }

    private static String fence(int plot, String properties) {
        String ring = IntStream.rangeClosed(0, 8)
                .mapToObj(corner -> String.format(
                        Locale.ROOT,
                        "[%.6f,%.6f]",
                        lon(plot) + RADIUS_DEGREES * Math.cos(corner % 8 * Math.PI / 4),
                        lat(plot) + RADIUS_DEGREES * Math.sin(corner % 8 * Math.PI / 4)))
                .collect(Collectors.joining(","));
        return "{'type':'Feature','id':'customer-site-" + plot + "','properties':{" + properties
                + "},'geometry':{'type':'Polygon','coordinates':[[" + ring + "]]}}";
    }

    public static double lon(int plot) {
        return 10 + PLOT_DEGREES * (plot % PLOTS_PER_ROW);
    }

    public static double lat(int plot) {
        return 48 + PLOT_DEGREES * Math.floorDiv(plot, PLOTS_PER_ROW);
    }
}
