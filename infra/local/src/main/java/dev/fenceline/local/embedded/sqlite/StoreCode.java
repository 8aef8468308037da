package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.formats.value.Problem;

/** Why a database file is not opened. */
enum StoreCode implements Problem.Cause {
    NEWER_DATA_FORMAT,
    DATA_IN_USE;

    @Override
    public Problem.Kind kind() {
        return Problem.Kind.INVALID;
    }
}
