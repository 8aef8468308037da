package dev.fenceline.formats.file;

import java.util.regex.Pattern;

/** The kinds of file that are read. */
public enum Format {
    CSV,
    WORKBOOK,
    JSON,
    XML,
    ZIP,
    SHAPEFILE,
    GEOPACKAGE,
    NMEA,
    OWNTRACKS_RECORDER;

    /** Loggers may put a time before each sentence, and may start in the middle of one. */
    private static final Pattern NMEA_SENTENCE = Pattern.compile("(?m)^[^$\\r\\n]{0,40}\\$[A-Z]{2}(RMC|GGA|GSV|GLL),");

    private static final Pattern RECORDER_LINE = Pattern.compile("\\d{4}-\\S+\\t[^\\t\\r\\n]*\\t\\{");
    private static final Pattern JSON_START = Pattern.compile("\\x1e?(\\[\\s*)?\\{|\\[\\s*\\]");

    /**
     * The content counts as well as the extension, since a pipe has none and exports have all sorts.
     *
     * @param head the first bytes as Latin-1, past a byte-order mark and white space
     * @return {@link #ZIP} for a workbook too
     */
    static Format of(String head, String extension) {
        if (head.startsWith("PK\3\4") || head.startsWith("PK\5\6")) {
            return ZIP;
        }
        if (head.startsWith("\0\0'\n") && !extension.equals("shx")) {
            return SHAPEFILE;
        }
        if (head.startsWith("SQLite format 3\0")) {
            return GEOPACKAGE;
        }
        OtherFormats.refuseByContent(head, extension);
        if (head.startsWith("<") || extension.matches("kml|gpx")) {
            return XML;
        }
        if (RECORDER_LINE.matcher(head).lookingAt()) {
            return OWNTRACKS_RECORDER;
        }
        if (JSON_START.matcher(head).lookingAt() || extension.matches("geojson|json|jsonl|ndjson")) {
            return JSON;
        }
        return extension.equals("nmea")
                        || (NMEA_SENTENCE.matcher(head).find()
                                && (head.startsWith("$") || !extension.matches("csv|tsv")))
                ? NMEA
                : CSV;
    }
}
