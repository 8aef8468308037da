/** The routes for keys. */
@NullMarked
package dev.fenceline.service.api.keys;

import org.jspecify.annotations.NullMarked;
