package dev.fenceline.formats.file;

import dev.fenceline.formats.value.Code;
import dev.fenceline.formats.value.Warning;

/** What a user is told about a file that was read. */
public enum FileNote implements Code {
    RULES_TAKEN,
    RULE_NOT_TAKEN,
    NAME_AMBIGUOUS,
    LIST_UNFINISHED,
    CALENDAR_NOT_READ,
    REPROJECTED,
    LATITUDE_FIRST,
    SPEED_UNIT_UNKNOWN,
    SEVERAL_DEVICES,
    STRAYS_LEFT_OUT,
    MORE_LEFT_OUT,

    // Why something in a fence file was skipped.
    NOT_A_FENCE,
    PARTS_LEFT_OUT,
    TOTAL_ROW,
    LINK_NOT_FOLLOWED,
    LAYER_NOT_READ;

    public Warning saying(String message) {
        return new Warning(this, message);
    }
}
