/** What a ping or the clock does to an asset. */
@NullMarked
package dev.fenceline.engine.rules;

import org.jspecify.annotations.NullMarked;
