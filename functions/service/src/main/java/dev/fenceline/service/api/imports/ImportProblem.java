package dev.fenceline.service.api.imports;

import dev.fenceline.formats.value.Problem;
import org.jspecify.annotations.Nullable;

/** Why an import was refused, beside what can be wrong with its file. */
public enum ImportProblem implements Problem.Cause {
    INVALID_UPLOAD(Problem.Kind.INVALID),
    UPLOAD_INCOMPLETE(Problem.Kind.INVALID),
    UPLOAD_TOO_LARGE(Problem.Kind.TOO_LARGE),
    IMPORT_TOO_LARGE(Problem.Kind.TOO_LARGE),
    IMPORT_GONE(Problem.Kind.NOT_FOUND),
    CHANGED_SINCE_PREVIEW(Problem.Kind.PRECONDITION_FAILED),
    IMPORTS_BUSY(Problem.Kind.UNAVAILABLE);

    private final Problem.Kind kind;

    ImportProblem(Problem.Kind kind) {
        this.kind = kind;
    }

    @Override
    public Problem.Kind kind() {
        return kind;
    }

    Problem refusal(@Nullable String field, String detail) {
        return new Problem(this, field, detail);
    }
}
