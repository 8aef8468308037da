/** XML as a stream of records. */
@NullMarked
package dev.fenceline.formats.xml;

import org.jspecify.annotations.NullMarked;
