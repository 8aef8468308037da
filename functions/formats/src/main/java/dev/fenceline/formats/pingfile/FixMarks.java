package dev.fenceline.formats.pingfile;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.ping.PingChecks;
import dev.fenceline.formats.table.Column;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.table.Row;
import java.util.regex.Pattern;

/** The columns in which a tracker says whether it had a fix. */
final class FixMarks {
    private static final Pattern GOOD = Pattern.compile(
            "(?i)true|t|yes|y|a|ok|good|valid|active|wahr|[1-5](\\.0)?|(gps|gnss)? ?(fix(ed)?|lock)|sps|pps|d?gps|dgnss|gnss|sbas|waas"
                    + "|rtk.*|float.*|autonomous|differential|(fix ?)?[23]-?d.*");
    private static final Pattern BAD = Pattern.compile(
            "(?i)v|void|invalid|no[ _-]?(fix|soln|solution|gps|signal)|not (valid|fixed)|fix not valid|unfixed");
    private static final Pattern DENIAL =
            Pattern.compile("(?i)false|f|no|n|none|bad|falsch|0(\\.0)?|estimated.*|dead reckoning|6|7|8");

    private final Header header;

    /** Columns that can mean nothing else. */
    private final int[] verdicts;

    /** Columns such as "status", of which only words about the fix count. */
    private final int[] hints;

    FixMarks(Header header) {
        this.header = header;
        verdicts = header.candidates(Column.VALID).stream()
                .mapToInt(index -> index)
                .toArray();
        hints = header.candidates(Column.STATUS).stream()
                .mapToInt(index -> index)
                .toArray();
    }

    void requireValid(Row row) {
        for (int index : verdicts) {
            requireValid(header.name(index), row.cell(index));
        }
        for (int index : hints) {
            String mark = row.cell(index);
            boolean aboutTheFix = !header.name(index).equalsIgnoreCase("status");
            if (BAD.matcher(mark).matches() || (aboutTheFix && mark.matches("(?i)false|no|none|0"))) {
                throw PingChecks.markedInvalid();
            }
        }
    }

    static void requireValid(String column, String mark) {
        // A fix's type counts dimensions, from 2. Its quality counts from 1.
        boolean noDimensions = mark.equals("1") && Header.key(column).matches(".*(type|mode)");
        if (!noDimensions && (mark.isEmpty() || GOOD.matcher(mark).matches())) {
            return;
        }
        if (noDimensions || BAD.matcher(mark).matches() || DENIAL.matcher(mark).matches()) {
            throw PingChecks.markedInvalid();
        }
        if (!Cells.hasNoValue(mark)) {
            throw FileProblem.FIX_MARK_UNKNOWN.refusal(
                    "valid",
                    "The column " + Cells.shown(column) + " says " + Cells.shown(mark) + ", which may or may not mean a"
                            + " valid fix. Write true or false, or rename the column to ignore it.");
        }
    }
}
