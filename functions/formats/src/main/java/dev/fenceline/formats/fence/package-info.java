/** Checks a fence that is given as GeoJSON. */
@NullMarked
package dev.fenceline.formats.fence;

import org.jspecify.annotations.NullMarked;
