package dev.fenceline.formats.value;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A refusal whose message is for the user, and names the field and the cause. Programs read its code. */
public final class Problem extends RuntimeException {
    private static final int EXCERPT_CHARACTERS = 48;

    /** The code of a refusal. */
    public interface Cause extends Code {
        Kind kind();
    }

    /** What sort of refusal it is. Each is also the code of those that have no narrower one. */
    public enum Kind implements Cause {
        INVALID,
        UNAUTHENTICATED,
        FORBIDDEN,
        NOT_FOUND,
        WRONG_METHOD,
        CONFLICT,
        GONE,
        PRECONDITION_FAILED,
        TOO_LARGE,
        RATE_LIMITED,
        INTERNAL,
        UNAVAILABLE;

        @Override
        public Kind kind() {
            return this;
        }
    }

    private final Cause code;
    private final @Nullable String field;
    private final Duration retryAfter;

    public Problem(Cause code, @Nullable String field, String detail) {
        this(code, field, detail, Duration.ZERO);
    }

    /** @param retryAfter how long the trouble is expected to last, or zero if that is not known */
    public Problem(Cause code, @Nullable String field, String detail, Duration retryAfter) {
        super(detail, null, false, false);
        this.retryAfter = retryAfter;
        this.code = code;
        this.field = field;
    }

    public static Problem invalid(@Nullable String field, String detail) {
        return new Problem(Kind.INVALID, field, detail);
    }

    public static Problem tooLarge(@Nullable String field, String detail) {
        return new Problem(Kind.TOO_LARGE, field, detail);
    }

    public static Problem notFound(String what, String id) {
        return new Problem(Kind.NOT_FOUND, null, "There is no " + what + " '" + id + "'.");
    }

    public Kind kind() {
        return code.kind();
    }

    public Cause code() {
        return code;
    }

    /** The same refusal in other words. */
    public Problem withDetail(String detail) {
        return new Problem(code, field, detail, retryAfter);
    }

    public @Nullable String field() {
        return field;
    }

    public Duration retryAfter() {
        return retryAfter;
    }

    public String detail() {
        return requireNonNull(getMessage());
    }

    /** A user's text as a message may show it: short, and harmless on a terminal. */
    public static String excerpt(String text) {
        boolean fits = text.codePointCount(0, text.length()) <= EXCERPT_CHARACTERS;
        String start = fits ? text : text.substring(0, text.offsetByCodePoints(0, EXCERPT_CHARACTERS)) + "...";
        return start.replaceAll("\\p{Cc}", "?");
    }
}
