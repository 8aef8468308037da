package dev.fenceline.service.catalogue;

import java.util.function.Function;

/** An owner's catalogue for many short looks, which need not each ask the store whether it has changed. */
public final class HeldCatalogue {
    private final Catalogue catalogue;
    private final Runnable refresh;

    HeldCatalogue(Catalogue catalogue, Runnable refresh) {
        this.catalogue = catalogue;
        this.refresh = refresh;
    }

    /** As {@link Catalogues#read}, with the catalogue as of when it was first held, or of any time since. */
    public <T> T read(Function<Catalogue, T> reader) {
        synchronized (catalogue) {
            if (catalogue.isPartlyRefreshed()) {
                refresh.run();
            }
            return reader.apply(catalogue);
        }
    }
}
