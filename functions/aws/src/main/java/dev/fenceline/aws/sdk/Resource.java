package dev.fenceline.aws.sdk;

import dev.fenceline.service.port.Table;

/** What the template creates and the code must find: by variable in a function, by stack output on the command line. */
public enum Resource {
    PING_STREAM("PingStream"),
    ASSETS_TABLE("AssetsTable"),
    KEYS_TABLE("KeysTable"),
    CATALOGUES_TABLE("CataloguesTable"),
    SUBSCRIPTIONS_TABLE("SubscriptionsTable"),
    EVENTS_TABLE("EventsTable"),
    OCCUPANCY_TABLE("OccupancyTable"),
    DELIVERIES_TABLE("DeliveriesTable"),
    VISITS_TABLE("VisitsTable"),
    TRACKS_TABLE("TracksTable"),
    PROFILES_TABLE("ProfilesTable"),
    HELD_OUTBOXES_TABLE("HeldOutboxesTable"),
    AUDIT_TABLE("AuditTable"),
    DATA_BUCKET("DataBucket"),
    FAILED_BATCH_BUCKET("FailedBatchBucket"),
    DELIVERY_QUEUE("DeliveryQueue"),
    DEAD_LETTER_QUEUE("DeadLetterQueue");

    private final String output;

    Resource(String output) {
        this.output = output;
    }

    public static Resource of(Table table) {
        return valueOf(table.name() + "_TABLE");
    }

    public String variable() {
        return "FENCELINE_" + name();
    }

    public String output() {
        return output;
    }
}
