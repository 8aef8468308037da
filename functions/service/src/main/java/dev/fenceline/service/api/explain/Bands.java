package dev.fenceline.service.api.explain;

import dev.fenceline.engine.Fence;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Where a fence's margins lie.
 *
 * @param enterMarginMeters as set; each part says what it really uses
 */
record Bands(double enterMarginMeters, double exitMarginMeters, List<Part> parts) {
    /** @param lines the boundary after repair, as [lng, lat] positions; none for a circle or corridor */
    record Part(double enterMarginMeters, List<List<double[]>> lines) {}

    static Bands of(Fence fence) {
        double askedMeters = fence.rules().enterMarginMeters();
        List<Part> parts = fence.shape().parts(askedMeters).stream()
                .map(part -> new Part(
                        part.enterMarginMeters(),
                        part.lines().stream().map(Bands::positions).toList()))
                .toList();
        return new Bands(
                askedMeters,
                fence.rules().exitMarginMeters(),
                parts.isEmpty()
                        ? List.of(new Part(
                                fence.shape()
                                        .shrunkEnterMarginMeters(askedMeters)
                                        .orElse(askedMeters),
                                List.of()))
                        : parts);
    }

    private static List<double[]> positions(double[] lonLats) {
        return IntStream.range(0, lonLats.length / 2)
                .mapToObj(i -> new double[] {lonLats[2 * i], lonLats[2 * i + 1]})
                .toList();
    }
}
