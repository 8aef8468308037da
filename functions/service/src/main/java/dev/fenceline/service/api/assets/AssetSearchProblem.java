package dev.fenceline.service.api.assets;

import dev.fenceline.formats.value.Problem;

/** Why a search for the assets near a point is refused. */
enum AssetSearchProblem implements Problem.Cause {
    INVALID_NEAR,
    TOO_MANY_TO_SEARCH;

    @Override
    public Problem.Kind kind() {
        return Problem.Kind.INVALID;
    }
}
