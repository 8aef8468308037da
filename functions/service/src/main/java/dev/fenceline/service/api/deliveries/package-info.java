/** The routes for deliveries. */
@NullMarked
package dev.fenceline.service.api.deliveries;

import org.jspecify.annotations.NullMarked;
