package dev.fenceline.service.api.http;

/** The answer of a route that writes. It comes from {@link Call#audited}, so no such route can forget the audit log. */
public final class Audited {
    private final ApiResponse response;

    Audited(ApiResponse response) {
        this.response = response;
    }

    /** For a request that leaves the owner's data as it is, such as a dry run. */
    public static Audited nothingChanged(ApiResponse response) {
        return new Audited(response);
    }

    ApiResponse response() {
        return response;
    }
}
