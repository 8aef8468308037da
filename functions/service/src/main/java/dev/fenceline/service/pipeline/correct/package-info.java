/** Judges an asset's disturbed past again, a bounded piece at a time. */
@NullMarked
package dev.fenceline.service.pipeline.correct;

import org.jspecify.annotations.NullMarked;
