/** Takes the queue of {@code serve} to the subscribers, sharing the senders fairly. */
@NullMarked
package dev.fenceline.local.embedded.sending;

import org.jspecify.annotations.NullMarked;
