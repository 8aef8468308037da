package dev.fenceline.bench.cost;

import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Quantities of billed units. A stream is metered both ways, until {@link #onDemand} or {@link #provisioned} chooses. */
final class Bill {
    private static final double BYTES_PER_GB = 1L << 30;

    /** One line of the printed bill. */
    record Line(double units, double dollars) {}

    private final Map<Price, Double> quantities = new EnumMap<>(Price.class);

    void add(Price price, double quantity) {
        quantities.merge(price, quantity, Double::sum);
    }

    void addBytes(Price pricePerGb, double bytes) {
        add(pricePerGb, bytes / BYTES_PER_GB);
    }

    Bill plus(Bill other, double times) {
        other.quantities.forEach((price, quantity) -> add(price, quantity * times));
        return this;
    }

    Bill onDemand() {
        return without(Price.SHARD_HOUR, Price.SHARD_PUT_UNIT);
    }

    Bill provisioned() {
        return without(Price.STREAM_HOUR, Price.STREAM_GB_IN, Price.STREAM_GB_OUT);
    }

    private Bill without(Price... prices) {
        Bill rest = new Bill().plus(this, 1);
        rest.quantities.keySet().removeAll(Set.of(prices));
        return rest;
    }

    double dollars() {
        return quantities.entrySet().stream()
                .mapToDouble(entry -> entry.getKey().dollars * entry.getValue())
                .sum();
    }

    Map<Price, Line> lines() {
        Map<Price, Line> lines = new TreeMap<>();
        quantities.forEach(
                (price, quantity) -> lines.put(price, new Line(rounded(quantity), rounded(quantity * price.dollars))));
        return lines;
    }

    static double rounded(double value) {
        return Math.round(value * 1000) / 1000.0;
    }
}
