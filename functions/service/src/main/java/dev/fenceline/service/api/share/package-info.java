/** What a share key may read. */
@NullMarked
package dev.fenceline.service.api.share;

import org.jspecify.annotations.NullMarked;
