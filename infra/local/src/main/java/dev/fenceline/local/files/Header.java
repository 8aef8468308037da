package dev.fenceline.local.files;

import dev.fenceline.formats.value.Problem;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The names of a table's columns, or of a JSON object's members. */
final class Header {
    static final int NONE = -1;

    private static final int SHOWN_NAMES = 20;
    private static final Pattern NOISE = Pattern.compile("(?s)(?<=\\S)\\s*[(\\[].*[)\\]]|[^\\p{L}\\p{N}]");
    private static final Pattern OTHER_LENGTH_UNIT =
            Pattern.compile("(?i).*(ft|feet|km|cm|mm|mi|miles|yd|yards|kilomet(er|re)s)\\W*");

    private final List<String> names;
    private final List<String> keys;

    Header(List<String> names) {
        this.names = names.stream().map(Cells::trim).toList();
        this.keys = this.names.stream().map(Header::key).toList();
    }

    /** A name without case, spaces, punctuation or a note in brackets. */
    static String key(String name) {
        return name.length() > 100
                ? name
                : NOISE.matcher(Cells.plainForm(name)).replaceAll("").toLowerCase(Locale.ROOT);
    }

    int size() {
        return names.size();
    }

    String name(int index) {
        return names.get(index);
    }

    /** How many of these the header has a name for. */
    int recognises(List<Column> columns) {
        return (int)
                columns.stream().filter(column -> !candidates(column).isEmpty()).count();
    }

    /**
     * The index of a column, or {@link #NONE}.
     *
     * @param remedy what to tell the user if there are several
     */
    int find(Column column, String remedy) {
        List<Integer> found = candidates(column);
        if (found.size() > 1) {
            throw new AmbiguityException(
                    "More than one column could be the " + column.label() + ": " + listed(found) + ". " + remedy);
        }
        return found.isEmpty() ? NONE : found.get(0);
    }

    boolean has(String name) {
        return keys.contains(key(name));
    }

    /** The index of the column that the user named. */
    int named(String name, String flag) {
        List<Integer> exact = matching(index -> names.get(index).equals(name));
        List<Integer> found =
                exact.isEmpty() ? matching(index -> keys.get(index).equals(key(name))) : exact;
        if (found.size() > 1) {
            throw new AmbiguityException("More than one column is named " + Cells.shown(name) + ". Rename one.");
        }
        if (found.isEmpty()) {
            throw Problem.invalid(flag, flag + " names " + Cells.shown(name) + ", which is not among " + this + ".");
        }
        return found.get(0);
    }

    /** Stops at a name such as "Radius (km)". */
    void requireMeters(int index) {
        if (index != NONE && OTHER_LENGTH_UNIT.matcher(names.get(index)).matches()) {
            throw new AmbiguityException(
                    "The column " + Cells.shown(names.get(index)) + " is not in metres. Convert and rename it.");
        }
    }

    @Override
    public String toString() {
        return listed(matching(index -> index < SHOWN_NAMES)) + (names.size() > SHOWN_NAMES ? ", ..." : "");
    }

    private List<Integer> candidates(Column column) {
        return column.names().stream()
                .map(pattern ->
                        matching(index -> pattern.matcher(keys.get(index)).matches()))
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private List<Integer> matching(IntPredicate test) {
        return IntStream.range(0, names.size()).filter(test).boxed().toList();
    }

    private String listed(List<Integer> indexes) {
        return indexes.stream().map(index -> Cells.shown(names.get(index))).collect(Collectors.joining(", "));
    }
}
