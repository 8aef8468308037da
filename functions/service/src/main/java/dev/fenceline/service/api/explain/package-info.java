/** The routes that say why a ping does what it does. */
@NullMarked
package dev.fenceline.service.api.explain;

import org.jspecify.annotations.NullMarked;
