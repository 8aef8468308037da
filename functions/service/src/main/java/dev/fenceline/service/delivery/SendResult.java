package dev.fenceline.service.delivery;

/** What the queue is to do with a message that a sender has had. */
public record SendResult(Action action, long delayMillis) {
    public enum Action {
        DELETE,
        /** Delete it too: its delivery waits in the backlog, and will get another. */
        SET_ASIDE,
        /** Hand it out again after the delay, and no later message of its group before that. */
        RETRY,
        DEAD_LETTER
    }

    public static final SendResult DELETE = new SendResult(Action.DELETE, 0);
    public static final SendResult SET_ASIDE = new SendResult(Action.SET_ASIDE, 0);
    public static final SendResult DEAD_LETTER = new SendResult(Action.DEAD_LETTER, 0);

    public static SendResult retryAfter(long delayMillis) {
        return new SendResult(Action.RETRY, delayMillis);
    }

    /** Whether the delivery has yet to succeed or fail. */
    public boolean isUnfinished() {
        return action == Action.SET_ASIDE || action == Action.RETRY;
    }
}
