/** Checks pings and makes them durable. */
@NullMarked
package dev.fenceline.service.pipeline.ingest;

import org.jspecify.annotations.NullMarked;
