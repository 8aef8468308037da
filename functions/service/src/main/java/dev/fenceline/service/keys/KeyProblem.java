package dev.fenceline.service.keys;

import dev.fenceline.formats.value.Problem;

/** Why a key was not made or revoked. */
public enum KeyProblem implements Problem.Cause {
    ASSET_NEEDS_INGEST_SCOPE(Problem.Kind.INVALID),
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
