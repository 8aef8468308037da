package dev.fenceline.engine;

/**
 * A shape and the rules by which assets are judged against it.
 *
 * @param shapeVersion the catalogue version at which the fence was created or last reshaped
 * @param history when its other rules took effect
 */
public record Fence(String id, Shape shape, FenceRules rules, long shapeVersion, FenceHistory history) {
    public Fence(String id, Shape shape, FenceRules rules, long shapeVersion) {
        this(id, shape, rules, shapeVersion, FenceHistory.NONE);
    }

    /** A fence that was there before any ping. */
    public Fence(String id, Shape shape, FenceRules rules) {
        this(id, shape, rules, 0);
    }
}
