/** Keys, and who holds them. */
@NullMarked
package dev.fenceline.service.keys;

import org.jspecify.annotations.NullMarked;
