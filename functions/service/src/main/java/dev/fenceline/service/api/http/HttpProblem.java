package dev.fenceline.service.api.http;

import dev.fenceline.formats.value.Problem;

/** Why a request was refused, whatever its route. */
public enum HttpProblem implements Problem.Cause {
    NO_SUCH_ROUTE(Problem.Kind.NOT_FOUND),
    INVALID_PATH(Problem.Kind.INVALID),
    KEY_MISSING(Problem.Kind.UNAUTHENTICATED),
    KEY_UNKNOWN(Problem.Kind.UNAUTHENTICATED),
    WRONG_SCOPE(Problem.Kind.FORBIDDEN),
    BODY_TOO_LARGE(Problem.Kind.TOO_LARGE),
    BODY_NOT_UNPACKED(Problem.Kind.INVALID),
    INVALID_LIMIT(Problem.Kind.INVALID),
    INVALID_CURSOR(Problem.Kind.INVALID),
    INVALID_BBOX(Problem.Kind.INVALID),
    AMBIGUOUS_ID(Problem.Kind.CONFLICT),
    ETAG_MISMATCH(Problem.Kind.PRECONDITION_FAILED),
    STORAGE_UNAVAILABLE(Problem.Kind.UNAVAILABLE);

    private final Problem.Kind kind;

    HttpProblem(Problem.Kind kind) {
        this.kind = kind;
    }

    @Override
    public Problem.Kind kind() {
        return kind;
    }
}
