package dev.fenceline.formats.table;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.AmbiguityException;
import dev.fenceline.formats.file.FileProblem;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The names of a table's columns, or of a JSON object's members. */
public final class Header {
    public static final int NONE = -1;

    private static final int SHOWN_NAMES = 20;
    private static final Pattern NOISE = Pattern.compile("(?s)(?<=\\S)\\s*[(\\[].*[)\\]]|[^\\p{L}\\p{N}]");

    private final List<String> names;
    private final List<String> keys;

    public Header(List<String> names) {
        this.names = names.stream().map(Cells::trim).toList();
        this.keys = this.names.stream().map(Header::key).toList();
    }

    /** A name without case, spaces, punctuation or a note in brackets. */
    public static String key(String name) {
        return name.length() > 100
                ? name
                : NOISE.matcher(Cells.plainForm(name)).replaceAll("").toLowerCase(Locale.ROOT);
    }

    public int size() {
        return names.size();
    }

    public String name(int index) {
        return names.get(index);
    }

    /** How many of these the header has a name for. */
    public int recognises(List<Column> columns) {
        return (int)
                columns.stream().filter(column -> !candidates(column).isEmpty()).count();
    }

    /**
     * The index of a column, or {@link #NONE}.
     *
     * @param remedy what to tell the user if there are several
     */
    public int find(Column column, String remedy) {
        List<Integer> found = candidates(column);
        if (found.size() > 1) {
            throw new AmbiguityException(
                    FileProblem.COLUMN_AMBIGUOUS,
                    "More than one column could be the " + column.label() + ": " + listed(found) + ". " + remedy);
        }
        return found.isEmpty() ? NONE : found.get(0);
    }

    /** The index of the first column that could be this one, or {@link #NONE}. */
    public int first(Column column) {
        return candidates(column).stream().findFirst().orElse(NONE);
    }

    /** Whether a column has this name, in any case and punctuation. */
    public boolean has(String name) {
        return keys.contains(key(name));
    }

    /** The index of the column that the user named. */
    public int named(String name, String flag) {
        List<Integer> exact = matching(index -> names.get(index).equals(name));
        List<Integer> found =
                exact.isEmpty() ? matching(index -> keys.get(index).equals(key(name))) : exact;
        if (found.size() > 1) {
            throw new AmbiguityException(
                    FileProblem.COLUMN_AMBIGUOUS,
                    "More than one column is named " + Cells.shown(name) + ". Rename one.");
        }
        if (found.isEmpty()) {
            throw FileProblem.COLUMN_MISSING.refusal(
                    flag, flag + " names " + Cells.shown(name) + ", which is not among " + this + ".");
        }
        return found.get(0);
    }

    @Override
    public String toString() {
        return listed(matching(index -> index < SHOWN_NAMES)) + (names.size() > SHOWN_NAMES ? ", ..." : "");
    }

    /** The indexes of the columns that bear the best of its names. */
    public List<Integer> candidates(Column column) {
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

    public String listed(List<Integer> indexes) {
        return indexes.stream().map(index -> Cells.shown(names.get(index))).collect(Collectors.joining(", "));
    }
}
