/** Routing, keys, paging and problem documents. */
@NullMarked
package dev.fenceline.service.api.http;

import org.jspecify.annotations.NullMarked;
