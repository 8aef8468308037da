/** Judges a stretch of track again, and turns what differs into corrections. */
@NullMarked
package dev.fenceline.engine.corrections;

import org.jspecify.annotations.NullMarked;
