package dev.fenceline.service.tracks;

import dev.fenceline.formats.value.Problem;

/** Why a question about the past was refused. */
public enum LedgerProblem implements Problem.Cause {
    INVALID_TIMEZONE(Problem.Kind.INVALID),
    UNTIL_BEFORE_SINCE(Problem.Kind.INVALID),
    TOO_MANY_VISITS(Problem.Kind.TOO_LARGE),
    TOO_MANY_PINGS(Problem.Kind.TOO_LARGE),
    CSV_TOO_LARGE(Problem.Kind.TOO_LARGE),
    NO_SUCH_PING(Problem.Kind.NOT_FOUND);

    private final Problem.Kind kind;

    LedgerProblem(Problem.Kind kind) {
        this.kind = kind;
    }

    @Override
    public Problem.Kind kind() {
        return kind;
    }
}
