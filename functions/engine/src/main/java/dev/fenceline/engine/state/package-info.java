/** What is remembered of an asset, and its stored form. */
@NullMarked
package dev.fenceline.engine.state;

import org.jspecify.annotations.NullMarked;
