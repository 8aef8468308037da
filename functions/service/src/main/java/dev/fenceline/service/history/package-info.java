/** Published events, the outboxes that carry them, and erasures. */
@NullMarked
package dev.fenceline.service.history;

import org.jspecify.annotations.NullMarked;
