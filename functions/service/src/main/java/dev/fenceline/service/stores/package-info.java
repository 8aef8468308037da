/** Ways of using the stores that several features share. */
@NullMarked
package dev.fenceline.service.stores;

import org.jspecify.annotations.NullMarked;
