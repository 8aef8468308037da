/** Times the reading of files at two sizes: {@code infra/bench/run files}. */
@NullMarked
package dev.fenceline.bench.files;

import org.jspecify.annotations.NullMarked;
