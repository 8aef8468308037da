package dev.fenceline.formats.value;

/** Why a value was refused, whatever it belongs to. */
public enum ValueProblem implements Problem.Cause {
    INVALID_JSON,
    JSON_TOO_LARGE,
    UNKNOWN_FIELD,
    MISSING_FIELD,
    WRONG_TYPE,
    INVALID_CHOICE,
    INVALID_ID,
    INVALID_NUMBER,
    OUT_OF_RANGE,
    INVALID_TIME,
    INVALID_TAG,
    TOO_MANY_TAGS,
    INVALID_EVENT_DATA,
    EVENT_DATA_TOO_LARGE;

    @Override
    public Problem.Kind kind() {
        return this == JSON_TOO_LARGE ? Problem.Kind.TOO_LARGE : Problem.Kind.INVALID;
    }
}
