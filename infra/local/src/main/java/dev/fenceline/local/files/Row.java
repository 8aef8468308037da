package dev.fenceline.local.files;

import dev.fenceline.formats.value.Problem;
import java.util.List;

/** One record of a file, as text. */
record Row(long line, List<String> cells) {
    /** Trimmed; empty for {@link Header#NONE} and past the end of a short row. */
    String cell(int index) {
        return index < 0 || index >= cells.size() ? "" : Cells.trim(cells.get(index));
    }

    boolean isEmptyFrom(int index) {
        for (int i = index; i < cells.size(); i++) {
            if (!cell(i).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    /** A cell too many means that others have slipped into the wrong columns. */
    void requireFits(Header header) {
        if (!isEmptyFrom(header.size())) {
            throw Problem.invalid(
                    null,
                    "The row has " + cells.size() + " cells and the header " + header.size()
                            + ". Is a separator or a decimal comma not in quotes?");
        }
    }
}
