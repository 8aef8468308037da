/** Wakes the assets that have work due, and does the tasks that fence edits leave. */
@NullMarked
package dev.fenceline.service.pipeline.sweep;

import org.jspecify.annotations.NullMarked;
