/** The routes for events, visits and tracks. */
@NullMarked
package dev.fenceline.service.api.ledger;

import org.jspecify.annotations.NullMarked;
