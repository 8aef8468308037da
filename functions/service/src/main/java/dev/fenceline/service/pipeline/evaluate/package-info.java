/** Judges stream records. Nothing else writes an asset. */
@NullMarked
package dev.fenceline.service.pipeline.evaluate;

import org.jspecify.annotations.NullMarked;
