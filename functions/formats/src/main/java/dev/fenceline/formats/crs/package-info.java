/** Coordinate systems, and the way from each to WGS84. Start at {@link CoordinateSystem}. */
@NullMarked
package dev.fenceline.formats.crs;

import org.jspecify.annotations.NullMarked;
