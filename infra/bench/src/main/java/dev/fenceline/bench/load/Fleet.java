package dev.fenceline.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fenceline.engine.LonLat;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Makes requests of many assets' pings, and knows how many events each must cause. Seeded. For one thread at a time. */
public final class Fleet {
    /** A request's pings all carry one time, which tells from an event which request caused it. */
    private static final long FIRST_PING_MILLIS = 1_750_000_000_000L;

    @SuppressWarnings("ArrayRecordComponent")
    record Request(long pingTimeMillis, byte[] body, int events) {}

    /** A trip's places as JSON, since writing numbers would cost the load as much as reading them costs the server. */
    private record Written(Trip trip, List<String> here, List<String> there) {}

    private final Random random = new Random(1);
    private final String name;
    private final int pingsPerRequest;
    private final List<Written> trips;
    private final List<Integer> order;
    private final BitSet isThere = new BitSet();
    private final StringBuilder body = new StringBuilder();
    private long pings;

    public Fleet(String name, int assets, int pingsPerRequest, List<Trip> trips) {
        this.name = name;
        this.pingsPerRequest = pingsPerRequest;
        this.trips = trips.stream()
                .map(trip -> new Written(trip, written(trip.here()), written(trip.there())))
                .toList();
        // Shuffled, so that a request's assets are not neighbours in the database.
        order = new ArrayList<>(IntStream.range(0, assets).boxed().toList());
        Collections.shuffle(order, random);
    }

    public int assets() {
        return order.size();
    }

    int pingsPerRequest() {
        return pingsPerRequest;
    }

    /** In the first round no asset crosses. Later, one ping in so many does, or none for 0. */
    Request next(int pingsPerCrossing) {
        long timeMillis = FIRST_PING_MILLIS + pings;
        String ending = ",\"ts\":" + timeMillis + ",\"accuracy\":5}";
        int events = 0;
        body.setLength(0);
        body.append("{\"updates\":[");
        for (int i = 0; i < pingsPerRequest; i++, pings++) {
            int asset = order.get((int) (pings % order.size()));
            Written written = trips.get(asset % trips.size());
            long round = pings / order.size();
            if (round == 0) {
                events += written.trip.eventsAtStart();
            } else if (pingsPerCrossing > 0 && (pings % order.size() + round) % pingsPerCrossing == 0) {
                isThere.flip(asset);
                events += written.trip.eventsPerCrossing();
            }
            List<String> place = isThere.get(asset) ? written.there : written.here;
            body.append(i == 0 ? "{\"device_id\":\"" : ",{\"device_id\":\"")
                    .append(name)
                    .append('-')
                    .append(asset)
                    .append(place.get(random.nextInt(place.size())))
                    .append(ending);
        }
        return new Request(timeMillis, body.append("]}").toString().getBytes(ISO_8859_1), events);
    }

    private static List<String> written(List<LonLat> place) {
        return place.stream()
                .map(fix -> "\",\"lat\":" + fix.lat() + ",\"lng\":" + fix.lon())
                .toList();
    }
}
