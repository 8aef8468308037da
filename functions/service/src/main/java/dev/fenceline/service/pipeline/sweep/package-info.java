/** Wakes the assets that have work due. */
@NullMarked
package dev.fenceline.service.pipeline.sweep;

import org.jspecify.annotations.NullMarked;
