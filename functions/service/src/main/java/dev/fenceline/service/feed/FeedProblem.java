package dev.fenceline.service.feed;

import dev.fenceline.formats.value.Problem;

/** Why a reader of the feed was refused. */
public enum FeedProblem implements Problem.Cause {
    INVALID_CURSOR(Problem.Kind.INVALID),
    CURSOR_GONE(Problem.Kind.GONE);

    private static final String REMEDY = " Ask with no cursor to start again at the oldest kept event.";

    private final Problem.Kind kind;

    FeedProblem(Problem.Kind kind) {
        this.kind = kind;
    }

    @Override
    public Problem.Kind kind() {
        return kind;
    }

    static Problem tooOld() {
        return new Problem(
                CURSOR_GONE,
                "cursor",
                "The cursor is older than the history, so events may have expired unread." + REMEDY);
    }

    static Problem tooNew() {
        return new Problem(
                CURSOR_GONE,
                "cursor",
                "The cursor is past events that the service no longer has, as after a backup was restored." + REMEDY);
    }
}
