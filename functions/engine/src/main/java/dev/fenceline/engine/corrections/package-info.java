/** Judges the past once more, and finds how that differs from what subscribers have. */
@NullMarked
package dev.fenceline.engine.corrections;

import org.jspecify.annotations.NullMarked;
