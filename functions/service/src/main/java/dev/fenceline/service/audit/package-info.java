/** The log of who changed what. */
@NullMarked
package dev.fenceline.service.audit;

import org.jspecify.annotations.NullMarked;
