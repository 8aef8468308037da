package dev.fenceline.engine;

import org.jspecify.annotations.Nullable;

/** A fence that cannot be used. The message is for users: it names the cause, and the caller names the fence. */
public final class InvalidFenceException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final @Nullable String property;

    /** A fault of the geometry. */
    public InvalidFenceException(String message) {
        super(message);
        property = null;
    }

    /** @param complaint the rest of a sentence that starts with the property */
    public InvalidFenceException(String property, String complaint) {
        super(property + " " + complaint);
        this.property = property;
    }

    /** The property at fault, as users write it, or null if the geometry is. */
    public @Nullable String property() {
        return property;
    }
}
