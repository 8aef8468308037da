/** CSV files and workbooks as a header and rows. Start at {@link Tables}. */
@NullMarked
package dev.fenceline.formats.table;

import org.jspecify.annotations.NullMarked;
