package dev.fenceline.service.catalogue;

import dev.fenceline.formats.value.Problem;

/** Why a request is refused, given the fences that its owner has. */
public enum CatalogueRefusal implements Problem.Cause {
    FENCE_NOT_FOUND(Problem.Kind.NOT_FOUND),
    FENCE_EXISTS(Problem.Kind.PRECONDITION_FAILED),

    TOO_MANY_FENCES(Problem.Kind.TOO_LARGE),
    TOO_MANY_OWNER_VERTICES(Problem.Kind.TOO_LARGE),
    TOO_MANY_LIST_ENTRIES(Problem.Kind.TOO_LARGE),
    INVALID_FENCE_SEARCH(Problem.Kind.INVALID),
    PAST_DIFFERS(Problem.Kind.CONFLICT),
    NO_TRACKS_KEPT(Problem.Kind.CONFLICT),
    REVISIONS_GONE(Problem.Kind.CONFLICT);

    private final Problem.Kind kind;

    CatalogueRefusal(Problem.Kind kind) {
        this.kind = kind;
    }

    @Override
    public Problem.Kind kind() {
        return kind;
    }

    static Problem notFound(String fenceId) {
        return new Problem(FENCE_NOT_FOUND, null, "There is no fence '" + fenceId + "'.");
    }
}
