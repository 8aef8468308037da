package dev.fenceline.formats.pingfile;

import dev.fenceline.formats.cell.DateOrder;
import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.table.Column;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What settles the things that a ping file leaves open. Each has a flag, which refusals name.
 *
 * @param timezone of times that name none
 * @param asset the id of the file's one asset
 * @param columns the names that the user chose
 * @param speedUnit of speeds that state none
 * @param keepStrays whether to take the rows that a track marks as strays
 */
public record PingOptions(
        @Nullable ZoneId timezone,
        @Nullable DateOrder dateOrder,
        @Nullable String asset,
        Map<Column, String> columns,
        @Nullable SpeedUnit speedUnit,
        List<String> layers,
        boolean keepStrays) {
    public static final PingOptions NONE = new PingOptions(null, null, null, Map.of(), null, List.of(), false);

    PingOptions withDateOrder(DateOrder order) {
        return new PingOptions(timezone, order, asset, columns, speedUnit, layers, keepStrays);
    }
}
