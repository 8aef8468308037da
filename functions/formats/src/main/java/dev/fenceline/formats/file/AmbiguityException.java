package dev.fenceline.formats.file;

import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.value.Problem;

/** The file can be read in two ways. Unlike a bad row, this ends the reading. The message says what settles it. */
public final class AmbiguityException extends RuntimeException {
    private final FileProblem code;

    public AmbiguityException(FileProblem code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    Problem asProblem() {
        return code.refusal(requireNonNull(getMessage()));
    }
}
