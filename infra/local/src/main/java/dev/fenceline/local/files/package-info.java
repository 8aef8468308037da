/** Opens the files that a command names, with the flags that settle how they are read. */
@NullMarked
package dev.fenceline.local.files;

import org.jspecify.annotations.NullMarked;
