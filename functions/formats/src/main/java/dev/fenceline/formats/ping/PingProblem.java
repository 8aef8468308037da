package dev.fenceline.formats.ping;

import dev.fenceline.formats.value.Problem;

/** Why a ping, or a request of pings, was refused. */
public enum PingProblem implements Problem.Cause {
    NO_PINGS(Problem.Kind.INVALID),
    NO_VALID_PING(Problem.Kind.INVALID),
    CONFLICTING_FIELDS(Problem.Kind.INVALID),
    POSITION_OUT_OF_RANGE(Problem.Kind.INVALID),
    ZERO_POSITION(Problem.Kind.INVALID),
    INVALID_FIX(Problem.Kind.INVALID),
    TIME_BEFORE_2000(Problem.Kind.INVALID),
    TIME_IN_FUTURE(Problem.Kind.INVALID),
    PINGS_TOO_DENSE(Problem.Kind.INVALID),
    WRONG_ASSET(Problem.Kind.INVALID),
    ENCRYPTED_MESSAGE(Problem.Kind.INVALID),
    TOO_MANY_PINGS(Problem.Kind.TOO_LARGE),
    ASSET_RATE_LIMITED(Problem.Kind.RATE_LIMITED),
    OWNER_BUSY(Problem.Kind.RATE_LIMITED);

    private final Problem.Kind kind;

    PingProblem(Problem.Kind kind) {
        this.kind = kind;
    }

    @Override
    public Problem.Kind kind() {
        return kind;
    }
}
