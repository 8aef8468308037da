/** Links that let a customer follow one asset to one fence, and no farther. */
@NullMarked
package dev.fenceline.service.share;

import org.jspecify.annotations.NullMarked;
