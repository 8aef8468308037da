package dev.fenceline.service.catalogue;

import org.jspecify.annotations.Nullable;

/**
 * Who asks for an edit, from when it is to hold, and on what condition.
 *
 * @param effectiveFromMillis a whole second, or {@link Revision#NOT_BACKDATED}
 */
public record EditTerms(@Nullable String keyId, long effectiveFromMillis, CatalogueEditor.Precondition precondition) {
    public static final EditTerms NONE = new EditTerms(null, Revision.NOT_BACKDATED, CatalogueEditor.Precondition.NONE);

    public boolean isBackdated() {
        return effectiveFromMillis != Revision.NOT_BACKDATED;
    }
}
