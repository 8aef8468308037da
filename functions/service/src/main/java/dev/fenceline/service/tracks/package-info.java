/** Each asset's kept pings, in chunks with checkpoints. */
@NullMarked
package dev.fenceline.service.tracks;

import org.jspecify.annotations.NullMarked;
