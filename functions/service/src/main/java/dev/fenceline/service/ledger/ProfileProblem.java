package dev.fenceline.service.ledger;

import dev.fenceline.formats.value.Problem;

/** Why a profile that is valid was not saved. */
public enum ProfileProblem implements Problem.Cause {
    TOO_MANY_PROFILES;

    @Override
    public Problem.Kind kind() {
        return Problem.Kind.TOO_LARGE;
    }
}
