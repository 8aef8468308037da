/** Finds the fences near a place. */
@NullMarked
package dev.fenceline.engine.index;

import org.jspecify.annotations.NullMarked;
