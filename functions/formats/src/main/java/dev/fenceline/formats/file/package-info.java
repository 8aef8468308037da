/** Opens a named stream: tells its format, unpacks it within limits, and names what is wrong with it. */
@NullMarked
package dev.fenceline.formats.file;

import org.jspecify.annotations.NullMarked;
