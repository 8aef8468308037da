/** Measures the feed, and what one customer pays for the others. */
@NullMarked
package dev.fenceline.bench.feed;

import org.jspecify.annotations.NullMarked;
