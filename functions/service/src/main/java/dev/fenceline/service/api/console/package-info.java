/** Serves the console and the description of the API. */
@NullMarked
package dev.fenceline.service.api.console;

import org.jspecify.annotations.NullMarked;
