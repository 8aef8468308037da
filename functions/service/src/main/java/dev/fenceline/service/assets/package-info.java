/** What is stored for each asset, and how it is read. */
@NullMarked
package dev.fenceline.service.assets;

import org.jspecify.annotations.NullMarked;
