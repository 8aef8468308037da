package dev.fenceline.local.embedded.http;

import dev.fenceline.formats.value.Problem;

/** The refusals that the listening side gives itself. */
public enum FrontCode implements Problem.Cause {
    BODY_INCOMPLETE(Problem.Kind.INVALID),
    HEADERS_TOO_LARGE(Problem.Kind.INVALID),
    MALFORMED_HTTP(Problem.Kind.INVALID),
    SERVER_BUSY(Problem.Kind.UNAVAILABLE),
    OUT_OF_MEMORY(Problem.Kind.UNAVAILABLE),
    WORKER_STUCK(Problem.Kind.UNAVAILABLE);

    private final Problem.Kind kind;

    FrontCode(Problem.Kind kind) {
        this.kind = kind;
    }

    @Override
    public Problem.Kind kind() {
        return kind;
    }

    public Problem problem(String detail) {
        return new Problem(this, null, detail);
    }
}
