/** The routes that take pings, and the device protocols. */
@NullMarked
package dev.fenceline.service.api.ingest;

import org.jspecify.annotations.NullMarked;
