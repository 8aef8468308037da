/** Takes outboxes to the ledger and to subscribers. */
@NullMarked
package dev.fenceline.service.pipeline.dispatch;

import org.jspecify.annotations.NullMarked;
