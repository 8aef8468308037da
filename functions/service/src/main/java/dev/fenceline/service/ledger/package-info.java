/** What is kept of the past: history, occupancy, visits and tracks. */
@NullMarked
package dev.fenceline.service.ledger;

import org.jspecify.annotations.NullMarked;
