package dev.fenceline.service.keys;

import dev.fenceline.formats.value.Problem;

/** Why a key was not made, revoked or honoured. */
public enum KeyProblem implements Problem.Cause {
    ASSET_NEEDS_INGEST_SCOPE(Problem.Kind.INVALID),
    CONSUMER_NEEDS_READ_SCOPE(Problem.Kind.INVALID),
    FENCE_NEEDS_SHARE_SCOPE(Problem.Kind.INVALID),
    INVALID_SHARE(Problem.Kind.INVALID),
    FENCE_NOT_FOR_ASSET(Problem.Kind.INVALID),
    INVALID_KEY_NAME(Problem.Kind.INVALID),
    INVALID_EXPIRY(Problem.Kind.INVALID),
    WRONG_CONSUMER(Problem.Kind.FORBIDDEN),
    NO_SUCH_KEY(Problem.Kind.NOT_FOUND);

    private final Problem.Kind kind;

    KeyProblem(Problem.Kind kind) {
        this.kind = kind;
    }

    @Override
    public Problem.Kind kind() {
        return kind;
    }
}
