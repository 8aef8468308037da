/** The routes for fences. */
@NullMarked
package dev.fenceline.service.api.fences;

import org.jspecify.annotations.NullMarked;
