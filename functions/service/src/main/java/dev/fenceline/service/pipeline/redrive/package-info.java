/** Puts parked records back. */
@NullMarked
package dev.fenceline.service.pipeline.redrive;

import org.jspecify.annotations.NullMarked;
