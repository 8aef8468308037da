package dev.fenceline.formats.value;

/** The limits on input. */
public final class Limits {
    public static final int REQUEST_BYTES = 4 * 1024 * 1024;
    public static final int PINGS_PER_REQUEST = 5_000;
    public static final int PINGS_PER_ASSET_SECOND = 10;
    public static final int REQUESTS_PER_ASSET_SECOND = 10;
    public static final int REQUEST_BURST_PER_ASSET = 10_000;
    public static final int ID_CHARACTERS = 128;
    public static final int ASSET_TAGS = 32;
    public static final int ASSET_NAME_CHARACTERS = 256;
    public static final int EVENT_DATA_BYTES = 1024;
    public static final int PING_EVENT_DATA_BYTES = 256;
    public static final int PROFILES_PER_REQUEST = 1_000;
    public static final int OWNER_PROFILES = 2_000_000;
    public static final int MIN_OFFLINE_SECONDS = 60;
    public static final int FENCE_PROPERTY_BYTES = 16 * 1024;
    public static final int FENCE_ROUTING_BYTES = 1024;
    public static final int OWNER_FENCES = 250_000;
    public static final int OWNER_VERTICES = 5_000_000;
    /** Every process that judges an owner's pings holds all of these in memory. */
    public static final int OWNER_LIST_ENTRIES = 2_000_000;

    /** Dispatch reads them all, and each event may go to them all, while other owners wait. */
    public static final int OWNER_SUBSCRIPTIONS = 1_000;

    public static final int JSON_DEPTH = 32;

    /** Values, names and brackets in a request's body. As a tree, each can take fifty times its byte. */
    public static final int JSON_TOKENS = 1_200_000;

    /** A member's name in a request's body. The parser keeps thousands of names from one request to the next. */
    public static final int JSON_NAME_BYTES = 1_024;

    public static final int FORM_FIELDS = 10_000;
    public static final int PAGE_ITEMS = 1_000;
    public static final int PAGE_BYTES = 4_000_000;

    private Limits() {}
}
