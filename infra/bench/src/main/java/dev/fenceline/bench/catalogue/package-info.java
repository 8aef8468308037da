/** Measures the memory and edit time of large and fast-changing fence catalogues. */
@NullMarked
package dev.fenceline.bench.catalogue;

import org.jspecify.annotations.NullMarked;
