package dev.fenceline.formats.fencefile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.fence.FenceProperties;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Warning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells which of a file's properties were taken as rules, since a GIS layer may use the same words for other things. */
final class RuleColumns {
    private static final int SHAPEFILE_NAME_LETTERS = 10;
    private static final int MAX_LISTED = 100;
    private static final String ASSETS = "assets";

    /** How GDAL writes a list in a table's cell: (2:ops,billing). */
    private static final Pattern COUNTED_LIST = Pattern.compile("\\(\\d+:(.*)\\)");

    private final Map<String, String> columnsByRule = new HashMap<>();
    private final Set<String> taken = new LinkedHashSet<>();
    private final Set<String> notTaken = new LinkedHashSet<>();

    /** Says that the file has this rule under another name. */
    void comesFrom(String rule, String column) {
        columnsByRule.put(rule, column);
    }

    /** Restores the names of rules that a Shapefile cut to ten letters. */
    ObjectNode withWholeNames(JsonNode properties) {
        ObjectNode whole = Json.MAPPER.createObjectNode();
        properties.forEachEntry((column, value) -> {
            String start = column.toLowerCase(Locale.ROOT);
            Optional<String> rule = FenceProperties.settingNames().stream()
                    .filter(name -> start.length() == SHAPEFILE_NAME_LETTERS && name.startsWith(start))
                    .findFirst();
            rule.ifPresent(name -> comesFrom(name, column));
            whole.set(rule.orElse(column), value);
        });
        return whole;
    }

    void review(ObjectNode properties) {
        for (String name : properties.propertyStream().map(Map.Entry::getKey).toList()) {
            String rule = name.toLowerCase(Locale.ROOT);
            JsonNode value = properties.path(name);
            if (!FenceProperties.isSetting(name)
                    || rule.equals("name")
                    || rule.equals(FenceProperties.RADIUS)
                    || value.isNull()
                    || (value.isTextual() && value.asText().isBlank())) {
                continue;
            }
            if (rule.equals(ASSETS) && !name.equals(ASSETS) && value.isNumber()) {
                properties.set(name + "_count", properties.remove(name));
                notTaken.add(name);
                continue;
            }
            Matcher list = COUNTED_LIST.matcher(value.asText());
            if (list.matches()) {
                properties.put(name, list.group(1));
            }
            String column = columnsByRule.getOrDefault(name, name);
            if (taken.size() < MAX_LISTED) {
                taken.add(Cells.shown(column) + (column.equals(rule) ? "" : " as " + rule));
            }
        }
    }

    List<Warning> notes() {
        List<Warning> notes = new ArrayList<>();
        if (!taken.isEmpty()) {
            notes.add(FileNote.RULES_TAKEN.saying(
                    "Taken as rules: " + String.join(", ", taken) + ". Rename any that means something else."));
        }
        notTaken.forEach(name -> notes.add(FileNote.RULE_NOT_TAKEN.saying(Cells.shown(name)
                + " holds a number, so it is kept as " + Cells.shown(name + "_count")
                + " and limits no fence. To limit fences to assets, give their ids as text under 'assets'.")));
        return notes;
    }
}
