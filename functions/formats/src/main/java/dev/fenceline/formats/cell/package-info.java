/** Ids, coordinates, amounts and times as spreadsheets and people write them. */
@NullMarked
package dev.fenceline.formats.cell;

import org.jspecify.annotations.NullMarked;
