/** Ids, numbers, times and JSON as users give them, and the refusal of bad ones. */
@NullMarked
package dev.fenceline.formats.value;

import org.jspecify.annotations.NullMarked;
