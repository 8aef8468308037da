/** Each owner's fences, stored and cached. */
@NullMarked
package dev.fenceline.service.catalogue;

import org.jspecify.annotations.NullMarked;
