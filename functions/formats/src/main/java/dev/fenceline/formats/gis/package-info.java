/** The formats and coordinate systems of GIS tools, turned into GeoJSON in WGS84. */
@NullMarked
package dev.fenceline.formats.gis;

import org.jspecify.annotations.NullMarked;
