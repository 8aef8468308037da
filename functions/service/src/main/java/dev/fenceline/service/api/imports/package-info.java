/** {@code /fences/import}: a file of fences in one request or in pieces, answered in one part or in several. */
@NullMarked
package dev.fenceline.service.api.imports;

import org.jspecify.annotations.NullMarked;
