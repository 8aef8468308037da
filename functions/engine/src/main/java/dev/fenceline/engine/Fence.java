package dev.fenceline.engine;

/**
 * A shape and the rules by which assets are judged against it.
 *
 * @param shapeVersion the catalogue version at which the fence was created or last reshaped
 */
public record Fence(String id, Shape shape, FenceRules rules, long shapeVersion, FenceHistory history) {
    public Fence(String id, Shape shape, FenceRules rules, long shapeVersion) {
        this(id, shape, rules, shapeVersion, FenceHistory.NONE);
    }

    /** A fence that was there before any ping. */
    public Fence(String id, Shape shape, FenceRules rules) {
        this(id, shape, rules, 0);
    }

    /** Fence-id order. Ids are mostly the very same string, which saves reading either. */
    static int compareIds(String one, String other) {
        return isSameIdObject(one, other) ? 0 : one.compareTo(other);
    }

    /** A quick test for equal ids that can miss: an id from a stored state is another object. */
    @SuppressWarnings("ReferenceEquality")
    static boolean isSameIdObject(String one, String other) {
        return one == other;
    }
}
