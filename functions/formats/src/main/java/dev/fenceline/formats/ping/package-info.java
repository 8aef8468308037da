/** Checks a ping, whether it comes in a request or from a file. */
@NullMarked
package dev.fenceline.formats.ping;

import org.jspecify.annotations.NullMarked;
