package dev.fenceline.service.tracks;

import dev.fenceline.engine.Ping;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import java.util.stream.IntStream;
import org.locationtech.jts.geom.Envelope;

/** A box that holds every ping of a track, in hundredths of a degree. It only grows. */
public record TrackArea(int west, int south, int east, int north) {
    static final TrackArea NONE = new TrackArea(1, 1, 0, 0);
    static final TrackArea WORLD = new TrackArea(-18_000, -9_000, 18_000, 9_000);

    TrackArea with(Ping ping) {
        int x = (int) Math.floor(100 * ping.lon());
        int y = (int) Math.floor(100 * ping.lat());
        if (west > east) {
            return new TrackArea(x, y, x, y);
        }
        return x >= west && x <= east && y >= south && y <= north
                ? this
                : new TrackArea(Math.min(west, x), Math.min(south, y), Math.max(east, x), Math.max(north, y));
    }

    public Envelope inDegrees() {
        return west > east
                ? new Envelope()
                : new Envelope(west / 100.0, (east + 1) / 100.0, south / 100.0, (north + 1) / 100.0);
    }

    void write(Packer out) {
        IntStream.of(west, south, east, north).forEach(out::signed);
    }

    static TrackArea read(Unpacker in) {
        return new TrackArea((int) in.signed(), (int) in.signed(), (int) in.signed(), (int) in.signed());
    }
}
