package dev.fenceline.formats.output;

import java.io.PrintWriter;

/** The output takes no more: its disk is full, or the program that read it has ended. */
public final class OutputFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public OutputFailure() {
        super("Not all of the output could be written.");
    }

    /** Flushes. */
    public static void check(PrintWriter out) {
        if (out.checkError()) {
            throw new OutputFailure();
        }
    }
}
