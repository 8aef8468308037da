package dev.fenceline.formats.table;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileProblem;
import java.util.List;

/** One record of a file, as text. */
public record Row(long line, List<String> cells) {
    /** Trimmed; empty for {@link Header#NONE} and past the end of a short row. */
    public String cell(int index) {
        return Cells.trim(untrimmed(index));
    }

    public String untrimmed(int index) {
        return index < 0 || index >= cells.size() ? "" : cells.get(index);
    }

    /** Neither empty nor a comment. */
    boolean holdsData() {
        return !isEmptyFrom(cell(0).startsWith("#") ? 1 : 0);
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
    public void requireFits(Header header) {
        if (!isEmptyFrom(header.size())) {
            throw FileProblem.ROW_MALFORMED.refusal("The row has " + cells.size() + " cells and the header "
                    + header.size() + ". Is a separator or a decimal comma not in quotes?");
        }
    }
}
