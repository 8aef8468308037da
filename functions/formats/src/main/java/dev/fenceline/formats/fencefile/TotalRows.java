package dev.fenceline.formats.fencefile;

import java.util.regex.Pattern;

/** Tells a row of totals from a site that is named Total, as many filling stations are. */
final class TotalRows {
    private static final Pattern LABEL = Pattern.compile(
            "(?iu)((grand|sub)[ -]?)?(totals?|sum|summe|gesamt|totale|totaal|total g[ée]n[ée]ral|average|mean)\\W*(\\d+\\W*\\w*\\W*)?");

    private static final double TOLERANCE_DEGREES = 1e-4;

    /** Not yet checked, since a sum is out of range. */
    record Centre(double lon, double lat) {}

    /** Of the rows since the top of the table, or since the last total. */
    private static final class Sums {
        int rows;
        double lat;
        double lon;

        void add(Centre centre) {
            rows++;
            lat += centre.lat();
            lon += centre.lon();
        }

        boolean give(Centre centre) {
            return isNear(centre, lon, lat) || isNear(centre, lon / rows, lat / rows);
        }

        private static boolean isNear(Centre centre, double lon, double lat) {
            return Math.abs(centre.lon() - lon) < TOLERANCE_DEGREES && Math.abs(centre.lat() - lat) < TOLERANCE_DEGREES;
        }
    }

    private final Sums all = new Sums();
    private Sums group = new Sums();

    static boolean isLabel(String cell) {
        return LABEL.matcher(cell).matches();
    }

    /** Follows the table's centres. A labelled one is a total if it is the sum or the mean of those above. */
    boolean isTotal(boolean labelled, Centre centre) {
        if (labelled && (all.give(centre) || group.give(centre))) {
            group = new Sums();
            return true;
        }
        all.add(centre);
        group.add(centre);
        return false;
    }
}
