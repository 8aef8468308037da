package dev.fenceline.bench.cost;

/** List prices in dollars for us-east-1, with no free tier or volume discount. */
enum Price {
    API_REQUEST(1.00 / 1e6),
    LAMBDA_REQUEST(0.20 / 1e6),
    LAMBDA_GB_SECOND(0.0000133334),
    STREAM_HOUR(0.04),
    STREAM_GB_IN(0.08),
    STREAM_GB_OUT(0.04),
    SHARD_HOUR(0.015),
    SHARD_PUT_UNIT(0.014 / 1e6),
    TABLE_WRITE_UNIT(0.625 / 1e6),
    TABLE_READ_UNIT(0.125 / 1e6),
    TABLE_GB_MONTH(0.25),
    BACKUP_GB_MONTH(0.20),
    QUEUE_REQUEST(0.50 / 1e6),
    BUCKET_READ(0.40 / 1e6),
    BUCKET_WRITE(5.00 / 1e6),
    BUCKET_LIST(5.00 / 1e6),
    LOG_GB(0.50),
    TRANSFER_GB_OUT(0.09),
    METRIC_MONTH(0.30),
    ALARM_METRIC_MONTH(0.10),
    DASHBOARD_MONTH(3.00);

    static final String PROVENANCE =
            "December 2026, from second-hand sources: none is confirmed against AWS's price list";

    final double dollars;

    Price(double dollars) {
        this.dollars = dollars;
    }
}
