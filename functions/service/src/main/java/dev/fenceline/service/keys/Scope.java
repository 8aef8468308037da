package dev.fenceline.service.keys;

/** What a key may do. An admin key may do everything but stand in for a share key, which names what it shows. */
public enum Scope {
    ADMIN,
    READ,
    INGEST,
    SHARE;

    public boolean covers(Scope needed) {
        return this == needed || (this == ADMIN && needed != SHARE);
    }
}
