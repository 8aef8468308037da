package dev.fenceline.formats.fence;

import dev.fenceline.formats.value.Code;

/** What a user should know of a fence that was accepted. */
public enum FenceWarning implements Code {
    GEOMETRY_REPAIRED,
    ENTER_MARGIN_SHRUNK,
    APPLIES_TO_NO_ASSET,
    MISSPELT_PROPERTY,
    SHORTENED_PROPERTY,
    DELETE_AT_PASSED,
    /** Stands for the warnings that an answer had no room for. */
    WARNINGS_LEFT_OUT
}
