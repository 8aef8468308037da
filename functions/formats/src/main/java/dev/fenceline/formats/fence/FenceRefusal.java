package dev.fenceline.formats.fence;

import dev.fenceline.formats.value.Problem;
import org.jspecify.annotations.Nullable;

/** Why a fence is refused. */
public enum FenceRefusal implements Problem.Cause {
    MALFORMED_FEATURE,
    DUPLICATE_FENCE_ID,
    FENCE_ID_MISMATCH,
    UNSUPPORTED_CRS,
    MALFORMED_GEOMETRY,
    UNSUPPORTED_GEOMETRY,
    /** Well formed, but no fence can be made of it. */
    UNUSABLE_SHAPE,
    MISSING_RADIUS,
    PARTIAL_GEOMETRY_PATCH,
    INVALID_FENCE_PROPERTY,
    /** A value out of range, or one that contradicts another. */
    INVALID_FENCE_RULE,
    INVALID_FENCE_TIME,
    INVALID_ACTIVE_HOURS,
    TOO_MANY_VERTICES(Problem.Kind.TOO_LARGE),
    FENCE_PROPERTIES_TOO_LARGE(Problem.Kind.TOO_LARGE),
    FENCE_NAME_TOO_LARGE(Problem.Kind.TOO_LARGE);

    private final Problem.Kind kind;

    FenceRefusal() {
        this(Problem.Kind.INVALID);
    }

    FenceRefusal(Problem.Kind kind) {
        this.kind = kind;
    }

    @Override
    public Problem.Kind kind() {
        return kind;
    }

    Problem of(@Nullable String field, String detail) {
        return new Problem(this, field, detail);
    }
}
