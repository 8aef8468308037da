/** An asset's profile, as users give it. */
@NullMarked
package dev.fenceline.formats.asset;

import org.jspecify.annotations.NullMarked;
