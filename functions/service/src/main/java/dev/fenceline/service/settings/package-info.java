/** The service's settings. */
@NullMarked
package dev.fenceline.service.settings;

import org.jspecify.annotations.NullMarked;
