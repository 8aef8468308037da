/** Stored subscriptions. */
@NullMarked
package dev.fenceline.service.subscriptions;

import org.jspecify.annotations.NullMarked;
