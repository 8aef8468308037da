/** The events in the order of publishing, for readers that must miss none. */
@NullMarked
package dev.fenceline.service.feed;

import org.jspecify.annotations.NullMarked;
