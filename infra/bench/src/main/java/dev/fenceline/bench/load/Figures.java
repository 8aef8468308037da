package dev.fenceline.bench.load;

import dev.fenceline.formats.value.Json;

/** Results, as one JSON object a line on standard output. */
public final class Figures {
    private Figures() {}

    public static void print(Record result) {
        System.out.println(Json.text(result));
    }

    public static double round(double value) {
        return Math.round(100 * value) / 100.0;
    }
}
