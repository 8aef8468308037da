package dev.fenceline.service.profiles;

import dev.fenceline.formats.value.Problem;

/** Which limit on the number of profiles a request would pass. */
public enum ProfileProblem implements Problem.Cause {
    TOO_MANY_ITEMS,
    TOO_MANY_PROFILES;

    @Override
    public Problem.Kind kind() {
        return Problem.Kind.TOO_LARGE;
    }
}
