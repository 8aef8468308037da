package dev.fenceline.formats.fencefile;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.fence.GivenFeature;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.Layers;
import dev.fenceline.formats.value.Warning;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Names fences from a property such as BoroName. Their ids do not depend on it. */
final class FenceNames {
    private static final int MAX_REMEMBERED = 100;

    private final @Nullable String chosen;
    private final Set<String> offered = new LinkedHashSet<>();
    private boolean chosenExists;

    /** @param chosen the property that the user named */
    FenceNames(@Nullable String chosen) {
        this.chosen = chosen;
    }

    void name(GivenFeature feature) {
        if (chosen == null && feature.name().isPresent()) {
            return;
        }
        List<String> all =
                feature.properties().propertyStream().map(Map.Entry::getKey).toList();
        List<String> candidates = all.stream().filter(this::couldName).toList();
        if (chosen != null && candidates.contains(chosen)) {
            candidates = List.of(chosen);
        }
        if (candidates.size() == 1) {
            chosenExists = true;
            JsonNode value = feature.properties().path(candidates.get(0));
            if ((value.isTextual() || value.isNumber()) && !value.asText().isBlank()) {
                feature.properties().put("name", value.asText().strip());
            }
        } else if (offered.size() < MAX_REMEMBERED) {
            offered.addAll(chosen == null ? candidates : all);
        }
    }

    List<Warning> finish() {
        String choices = Layers.listed(List.copyOf(offered));
        if (chosen != null && !chosenExists) {
            throw FileProblem.COLUMN_MISSING.refusal(
                    "name_property",
                    "--name-property names " + Cells.shown(chosen) + ", which no fence has."
                            + (offered.isEmpty() ? "" : " They have " + choices + "."));
        }
        return chosen != null || offered.isEmpty()
                ? List.of()
                : List.of(FileNote.NAME_AMBIGUOUS.saying("Some fences have no name, as it could be any of " + choices
                        + ". Choose one with --name-property."));
    }

    private boolean couldName(String property) {
        String lower = property.strip().toLowerCase(Locale.ROOT);
        return chosen == null ? lower.endsWith("name") && !lower.equals("name") : property.equalsIgnoreCase(chosen);
    }
}
