package dev.fenceline.service.port;

/** The address of a row. Neither string is empty; rows of a partition are ordered by the UTF-8 bytes of {@code sort}. */
public record RowKey(Table table, String partition, String sort) {
    /** Joins ids into a partition name. No id holds a control character, so two lists never give the same name. */
    public static String partitionOf(String... ids) {
        return String.join("\u001f", ids);
    }
}
