package dev.fenceline.formats.file;

/** The limits on files, which bound the time and memory that a small packed file can cost. */
public final class FileLimits {
    public static final int UNPACKED_MEGABYTES = 256;
    public static final int ARCHIVE_ENTRIES = 10_000;
    public static final int KMZ_MEGABYTES = 64;

    /** A workbook's texts and styles are held in memory, unlike its rows. */
    public static final int WORKBOOK_TEXT_MEGABYTES = 32;

    /** One row, placemark, shape or item of JSON. */
    public static final int RECORD_MEGABYTES = 16;

    public static final int SHEET_ROW_MEGABYTES = 1;
    public static final int COLUMNS = 16_384;

    /** One tag or comment of XML, or one line of NMEA. */
    public static final int MARKUP_MEGABYTES = 2;

    /** What a file's fences come to as GeoJSON. */
    public static final int FENCES_MEGABYTES = 512;

    /** The ids, names and reasons of all that a file of fences has skipped. */
    public static final int SKIPPED_MEGABYTES = 32;

    public static final int LAYERS = 10_000;

    private FileLimits() {}

    public static long bytes(int megabytes) {
        return megabytes * 1024L * 1024;
    }

    /** @param what the subject of a sentence */
    public static void requireAtMost(int megabytes, long bytes, String what, String advice) {
        if (bytes > bytes(megabytes)) {
            throw FileProblem.FILE_TOO_LARGE.refusal(
                    what + " is larger than the limit of " + megabytes + " MB. " + advice);
        }
    }

    static void requireUnpackable(long bytes) {
        requireAtMost(UNPACKED_MEGABYTES, bytes, "Unpacked, the file", "Unpack it yourself, or split it.");
    }
}
