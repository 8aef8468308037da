/** Events as webhook bodies, and their way to a subscriber. */
@NullMarked
package dev.fenceline.service.delivery;

import org.jspecify.annotations.NullMarked;
