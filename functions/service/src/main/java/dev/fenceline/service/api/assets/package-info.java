/** The routes for assets. */
@NullMarked
package dev.fenceline.service.api.assets;

import org.jspecify.annotations.NullMarked;
