/** Stored forms. Each reads all of its versions and writes the latest. */
@NullMarked
package dev.fenceline.service.codec;

import org.jspecify.annotations.NullMarked;
