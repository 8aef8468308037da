/** Assets' names, tags and data. */
@NullMarked
package dev.fenceline.service.profiles;

import org.jspecify.annotations.NullMarked;
