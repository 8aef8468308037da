/** The routes for subscriptions. */
@NullMarked
package dev.fenceline.service.api.subscriptions;

import org.jspecify.annotations.NullMarked;
