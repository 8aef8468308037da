/** Distances, edges and the repair of shapes, on the globe. */
@NullMarked
package dev.fenceline.engine.geometry;

import org.jspecify.annotations.NullMarked;
