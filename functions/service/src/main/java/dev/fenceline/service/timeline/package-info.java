/** When each edit of a fence or a profile takes effect on an asset's track. */
@NullMarked
package dev.fenceline.service.timeline;

import org.jspecify.annotations.NullMarked;
