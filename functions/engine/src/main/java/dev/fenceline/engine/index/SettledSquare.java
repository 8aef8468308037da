package dev.fenceline.engine.index;

/**
 * A square of the map through which no margin's line runs, and whose fences apply to all assets. Until the next edit,
 * the index gives the same answer for all of it.
 */
public final class SettledSquare {
    /** Stands for one index between two edits, and keeps none of it alive. */
    private final Object edition;

    private final int x;
    private final int y;
    private final int shift;

    /** The square round a place, in the units of {@link CellGrid}. */
    SettledSquare(Object edition, int x, int y, int shift) {
        this.edition = edition;
        this.x = x;
        this.y = y;
        this.shift = shift;
    }

    boolean holds(Object presentEdition, int otherX, int otherY) {
        return edition == presentEdition && ((x ^ otherX) | (y ^ otherY)) >> shift == 0;
    }
}
