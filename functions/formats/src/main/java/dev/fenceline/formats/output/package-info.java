/** Writes records as JSON Lines or CSV. */
@NullMarked
package dev.fenceline.formats.output;

import org.jspecify.annotations.NullMarked;
