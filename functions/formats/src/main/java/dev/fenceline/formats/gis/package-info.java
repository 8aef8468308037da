/** The files of GIS tools and streams of JSON, as GeoJSON features. */
@NullMarked
package dev.fenceline.formats.gis;

import org.jspecify.annotations.NullMarked;
