/** The route of the audit log. */
@NullMarked
package dev.fenceline.service.api.audit;

import org.jspecify.annotations.NullMarked;
