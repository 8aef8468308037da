/** Visits, their totals, and who is inside each fence. */
@NullMarked
package dev.fenceline.service.visits;

import org.jspecify.annotations.NullMarked;
