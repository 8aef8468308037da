/** What the use cases need from outside: stores, a queue, a clock and telemetry. */
@NullMarked
package dev.fenceline.service.port;

import org.jspecify.annotations.NullMarked;
