package dev.fenceline.formats.asset;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.table.Column;
import dev.fenceline.formats.table.Header;
import dev.fenceline.formats.table.Row;
import dev.fenceline.formats.value.Code;
import dev.fenceline.formats.value.EventData;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.ListCells;
import dev.fenceline.formats.value.Warning;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the columns of a table of profiles, and reads its rows. */
final class ProfileColumns {
    private enum Note implements Code {
        COLUMNS_IGNORED
    }

    /** Names as {@link Header#key} gives them. A number's column must state its unit. */
    private static final Map<String, Pattern> NAMES = Map.of(
            ProfilePatch.NAME, Pattern.compile("(asset|device|vehicle|display)?name"),
            ProfilePatch.TAGS, Pattern.compile("(asset)?tags?"),
            ProfilePatch.EVENT_DATA, Pattern.compile("eventdata"),
            ProfilePatch.MAX_SPEED_KPH, Pattern.compile("maxspeed(kph|kmh)"),
            ProfilePatch.OFFLINE_AFTER_SECONDS, Pattern.compile("offlineafter(s|seconds)"));

    private static final Pattern ASSET_ID = Pattern.compile("assetid");
    private static final Pattern ANY_ID =
            Pattern.compile("id|" + Column.ASSET.names().get(0));

    /** What stands in place of an id below a table: a spreadsheet's totals, or the end of a pasted block of Markdown. */
    static final Pattern FOOTER = Pattern.compile("(?i)((grand|sub) ?)?totals?:?|```");

    private final Header header;
    private final boolean decimalComma;
    private final int assetIndex;
    private final Map<String, Integer> indexes = new LinkedHashMap<>();

    ProfileColumns(Header header, boolean decimalComma) {
        this.header = header;
        this.decimalComma = decimalComma;
        assetIndex = find(matching(header, ASSET_ID).isEmpty() ? ANY_ID : ASSET_ID, "asset_id");
        if (assetIndex == Header.NONE) {
            throw FileProblem.COLUMN_MISSING.refusal("No column is named asset_id. The columns are " + header + ".");
        }
        for (String field : ProfilePatch.FIELDS) {
            int index = find(requireNonNull(NAMES.get(field)), field);
            if (index != Header.NONE) {
                indexes.put(field, index);
            }
        }
        if (indexes.isEmpty()) {
            throw FileProblem.COLUMN_MISSING.refusal("No column is one of " + String.join(", ", ProfilePatch.FIELDS)
                    + ". The columns are " + header + ".");
        }
    }

    static int score(Header header) {
        return (int) Stream.concat(Stream.of(ANY_ID), NAMES.values().stream())
                .filter(name -> !matching(header, name).isEmpty())
                .count();
    }

    List<String> fields() {
        return List.copyOf(indexes.keySet());
    }

    List<Warning> notes() {
        List<Integer> ignored = IntStream.range(0, header.size())
                .filter(index -> index != assetIndex
                        && !indexes.containsValue(index)
                        && !header.name(index).isEmpty())
                .boxed()
                .toList();
        return ignored.isEmpty()
                ? List.of()
                : List.of(new Warning(
                        Note.COLUMNS_IGNORED,
                        "These columns were not read: " + listed(ignored) + ". A profile has "
                                + String.join(", ", ProfilePatch.FIELDS) + "."));
    }

    /** An asset that is really called Total has a name or a tag. */
    boolean isFooter(Row row) {
        return FOOTER.matcher(row.cell(assetIndex)).matches()
                && Stream.of(ProfilePatch.NAME, ProfilePatch.TAGS)
                        .allMatch(field -> row.cell(indexes.getOrDefault(field, Header.NONE))
                                .isEmpty());
    }

    String assetId(Row row) {
        return ProfileCells.id(row.untrimmed(assetIndex));
    }

    AssetProfile profile(Row row) {
        ObjectNode given = Json.MAPPER.createObjectNode();
        indexes.forEach((field, index) -> {
            String cell =
                    field.equals(ProfilePatch.EVENT_DATA) ? row.cell(index) : ProfileCells.text(row.untrimmed(index));
            boolean isName = field.equals(ProfilePatch.NAME);
            if (isName || !Cells.hasNoValue(cell)) {
                given.set(field, value(field, cell));
            }
        });
        return new ProfilePatch(given).apply(AssetProfile.NONE);
    }

    private JsonNode value(String field, String cell) {
        return switch (field) {
            case ProfilePatch.TAGS -> ListCells.parse(field, cell);
            case ProfilePatch.EVENT_DATA -> EventData.parseTree(field, cell);
            case ProfilePatch.MAX_SPEED_KPH ->
                JsonNodeFactory.instance.numberNode(Cells.amount(field, cell, "km/h", decimalComma));
            case ProfilePatch.OFFLINE_AFTER_SECONDS ->
                JsonNodeFactory.instance.numberNode(Cells.amount(field, cell, "s", decimalComma));
            default -> TextNode.valueOf(cell);
        };
    }

    private int find(Pattern name, String field) {
        List<Integer> found = matching(header, name);
        if (found.size() > 1) {
            throw FileProblem.COLUMN_AMBIGUOUS.refusal("More than one column could be " + field + ": " + listed(found)
                    + ". Name the right one " + field + ", and the others something else.");
        }
        return found.isEmpty() ? Header.NONE : found.get(0);
    }

    /** Also tries each name with what it has in brackets, which may be the unit. */
    private static List<Integer> matching(Header header, Pattern name) {
        return IntStream.range(0, header.size())
                .filter(index -> Stream.of(
                                header.name(index), header.name(index).replaceAll("[()\\[\\]]", ""))
                        .anyMatch(given -> name.matcher(Header.key(given)).matches()))
                .boxed()
                .toList();
    }

    private String listed(List<Integer> columns) {
        return columns.stream().map(index -> Cells.shown(header.name(index))).collect(Collectors.joining(", "));
    }
}
