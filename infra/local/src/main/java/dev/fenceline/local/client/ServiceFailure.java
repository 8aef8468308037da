package dev.fenceline.local.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.fenceline.formats.value.Problem;

/** A request that the service refused or did not answer. The message is for the user. */
public final class ServiceFailure extends RuntimeException {
    private final int status;
    private final transient JsonNode document;

    /** There was no usable answer. */
    ServiceFailure(String message) {
        this(message, 0, MissingNode.getInstance());
    }

    ServiceFailure(String message, int status, JsonNode document) {
        super(message);
        this.status = status;
        this.document = document;
    }

    public int status() {
        return status;
    }

    /** The problem document, or a missing node. */
    JsonNode document() {
        return document;
    }

    /** Whether the request may have taken effect all the same. */
    boolean isUncertain() {
        return status == 0 || status >= 500;
    }

    /** What a command throws: a {@link Problem}, which exits with 2, if the user's input was at fault. */
    RuntimeException forUser(String consequence) {
        String message = (getMessage() + " " + consequence).strip();
        return status == 400 || status == 413
                ? Problem.invalid(null, message)
                : new ServiceFailure(message, status, document);
    }
}
