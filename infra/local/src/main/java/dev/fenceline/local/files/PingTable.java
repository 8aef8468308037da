package dev.fenceline.local.files;

import dev.fenceline.engine.Ping;

/** Until its callers import the table that it wraps. */
public record PingTable(dev.fenceline.formats.pingfile.PingTable table) {
    public int size() {
        return table.size();
    }

    public int assetCount() {
        return table.assetCount();
    }

    public int assetIndex(int row) {
        return table.assetIndex(row);
    }

    public String assetId(int index) {
        return table.assetId(index);
    }

    public long timeMillis(int row) {
        return table.timeMillis(row);
    }

    public Ping ping(int row) {
        return table.ping(row);
    }
}
