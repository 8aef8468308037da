package dev.fenceline.formats.file;

import dev.fenceline.formats.value.Problem;
import org.jspecify.annotations.Nullable;

/** Why a file, or one of its rows, is refused. */
public enum FileProblem implements Problem.Cause {
    FILE_UNREADABLE,
    FILE_EMPTY,
    FILE_DAMAGED,
    FILE_ENCODING,
    FILE_UNSUPPORTED,
    FILE_INCOMPLETE,
    FILE_TOO_LARGE,
    LAYER_NEEDED,
    LAYER_UNKNOWN,
    CRS_UNKNOWN,
    CRS_MISFIT,
    COLUMN_MISSING,
    COLUMN_AMBIGUOUS,
    UNIT_UNKNOWN,
    AXIS_ORDER_AMBIGUOUS,
    DATE_ORDER_AMBIGUOUS,
    TIME_ZONE_AMBIGUOUS,
    ASSET_AMBIGUOUS,
    ROW_MALFORMED,
    CELL_MISSING,
    CELL_UNREADABLE,
    CELL_ROUNDED,
    TIME_REPEATED,

    FIX_MARK_UNKNOWN,

    ID_REPEATED,
    NO_FENCES,
    NO_USABLE_PING;

    @Override
    public Problem.Kind kind() {
        return this == FILE_TOO_LARGE ? Problem.Kind.TOO_LARGE : Problem.Kind.INVALID;
    }

    public Problem refusal(String detail) {
        return refusal(null, detail);
    }

    public Problem refusal(@Nullable String field, String detail) {
        return new Problem(this, field, detail);
    }
}
