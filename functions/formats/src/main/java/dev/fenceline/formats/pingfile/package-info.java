/** Reads a file of pings. Start at {@link PingFile}. */
@NullMarked
package dev.fenceline.formats.pingfile;

import org.jspecify.annotations.NullMarked;
