/** Measures stops, trips and distances on long tracks, and the arrival estimate on real journeys. */
@NullMarked
package dev.fenceline.bench.journeys;

import org.jspecify.annotations.NullMarked;
