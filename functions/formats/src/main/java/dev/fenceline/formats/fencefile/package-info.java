/** Reads a file of fences. Start at {@link FenceFile}. */
@NullMarked
package dev.fenceline.formats.fencefile;

import org.jspecify.annotations.NullMarked;
