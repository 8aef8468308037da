package dev.fenceline.formats.pingfile;

import dev.fenceline.engine.Ping;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.ping.PingExtras;
import dev.fenceline.formats.ping.SpeedUnit;
import dev.fenceline.formats.table.Column;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.table.Row;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import dev.fenceline.formats.value.Warning;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where a row keeps what a ping can do without: its speed, its data, and the marks of an exported track. */
final class DetailColumns {
    private static final Pattern UNIT_IN_NAME =
            Pattern.compile("(?i)(?:[(\\[]|speed|spd|velocity|vel|sog)[\\W_]*(?:in[\\W_]+)?([a-z/ _]+)[)\\]]?$");

    private final PingNotes notes;
    private final int speed;
    private final int speedUnit;
    private final Optional<SpeedUnit> columnUnit;
    private final Warning unitUnknown;
    private final int eventData;
    private final boolean isEmpty;
    private final int untimed;
    private final int heardUntil;
    private boolean saidUnitUnknown;

    /** @param formatUnit in which the file's format gives speed, if it says */
    DetailColumns(Header header, PingCollector collector, @Nullable SpeedUnit formatUnit) {
        notes = collector.notes();
        String chosen = collector.options().columns().get(Column.SPEED);
        speed = chosen != null
                ? header.named(chosen, "--speed-column")
                : header.candidates(Column.SPEED).stream()
                        .max(Comparator.comparing(
                                index -> unitIn(header.name(index)).isPresent()))
                        .orElse(Header.NONE);
        String name = speed == Header.NONE ? "" : header.name(speed);
        speedUnit = header.first(Column.SPEED_UNIT);
        columnUnit = unitIn(name)
                .or(() -> Optional.ofNullable(collector.options().speedUnit()))
                .or(() -> Optional.ofNullable(isGtfs(name) ? SpeedUnit.METERS_PER_SECOND : formatUnit));
        unitUnknown = FileNote.SPEED_UNIT_UNKNOWN.saying("The speeds in " + Cells.shown(name)
                + " are not used, as their unit is not stated. Name it with --speed-unit: km/h, mph, knots or m/s.");
        eventData = header.first(Column.EVENT_DATA);
        untimed = header.first(Column.UNTIMED);
        heardUntil = header.first(Column.HEARD_UNTIL);
        isEmpty = IntStream.of(speed, eventData, untimed, heardUntil).allMatch(index -> index == Header.NONE);
    }

    /** Whether this is what {@code fenceline tracks} prints. */
    boolean isExportedTrack() {
        return untimed != Header.NONE && heardUntil != Header.NONE;
    }

    Ping.Details read(Row row, boolean decimalComma) {
        if (isEmpty) {
            return Ping.Details.NONE;
        }
        PingExtras extras = Cells.hasNoValue(row.cell(speed)) ? PingExtras.NONE : withSpeed(row, decimalComma);
        if (!Cells.hasNoValue(row.cell(eventData))) {
            extras = extras.withEventDataText(row.cell(eventData));
        }
        Ping.Details details = notes.details(extras, isMarked(row.cell(untimed)), row.line());
        return row.cell(heardUntil).isEmpty()
                ? details
                : new Ping.Details(
                        details.speedKph(),
                        details.eventData(),
                        details.untimed(),
                        Times.parse("heard_until", row.cell(heardUntil)));
    }

    static boolean isMarked(String cell) {
        return cell.equalsIgnoreCase("true") || cell.equals("1");
    }

    private PingExtras withSpeed(Row row, boolean decimalComma) {
        String cell = row.cell(speed);
        String suffix = Cells.unitSuffix(cell);
        String stated = suffix.isEmpty() ? row.cell(speedUnit) : suffix;
        Optional<SpeedUnit> unit = stated.isEmpty() ? columnUnit : SpeedUnit.named(stated);
        if (unit.isEmpty()) {
            if (!saidUnitUnknown) {
                notes.add(unitUnknown);
                saidUnitUnknown = true;
            }
            return PingExtras.NONE;
        }
        double number;
        try {
            number = Cells.amount("speed", cell, suffix, decimalComma);
        } catch (Problem noNumber) {
            number = Double.NaN;
        }
        // Phones write -1 for no speed, and AIS 102.3 knots.
        boolean absent = number == -1 || (number == 102.3 && unit.get() == SpeedUnit.KNOTS);
        return absent ? PingExtras.NONE : PingExtras.NONE.withSpeed(number, unit.get());
    }

    private static boolean isGtfs(String speedColumn) {
        return Header.key(speedColumn).endsWith("vehiclepositionspeed");
    }

    /** A ship's speed over ground, SOG, is always in knots. */
    private static Optional<SpeedUnit> unitIn(String name) {
        Matcher unit = UNIT_IN_NAME.matcher(name);
        Optional<SpeedUnit> stated = unit.find() ? SpeedUnit.named(unit.group(1)) : Optional.empty();
        return stated.or(() -> Optional.of(SpeedUnit.KNOTS).filter(knots -> name.equalsIgnoreCase("sog")));
    }
}
