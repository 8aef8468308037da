package dev.fenceline.formats.fencefile;

import dev.fenceline.formats.fence.GivenFeature;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Limits;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Gives a file's fences ids that every reading of it repeats. */
final class FenceIds {
    private static final int SUFFIX_CHARACTERS = 8;

    private enum Origin {
        GIVEN,
        NAME,
        SHAPE
    }

    private record Wish(String id, Origin origin) {}

    private final List<Wish> wishes = new ArrayList<>();
    private final Map<String, String> labelsByGivenId = new HashMap<>();

    void add(String label, GivenFeature feature) {
        if (wishes.size() == Limits.OWNER_FENCES) {
            throw FileProblem.FILE_TOO_LARGE.refusal(String.format(
                    Locale.ROOT, "The file has more than the limit of %,d fences per owner.", Limits.OWNER_FENCES));
        }
        String given = feature.id();
        if (given == null) {
            // Of several nameless fences each is known by its shape, which outlasts a change of their order.
            wishes.add(feature.name()
                    .map(name -> new Wish(idFrom(name), Origin.NAME))
                    .orElseGet(() -> new Wish(
                            "fence-" + Ids.derive(Json.text(feature.geometry())).substring(0, 12), Origin.SHAPE)));
            return;
        }
        String other = labelsByGivenId.put(given, label);
        if (other != null) {
            throw FileProblem.ID_REPEATED.refusal(
                    "id",
                    "Fences " + other + " and " + label + " have the same id. Give each its own, or remove the ids so"
                            + " that names are used.");
        }
        wishes.add(new Wish(given, Origin.GIVEN));
    }

    boolean isEmpty() {
        return wishes.isEmpty();
    }

    /** Given ids come first, then each name for its first bearer, and only then numbered names. */
    List<String> finish(String fileStem) {
        if (wishes.size() == 1 && wishes.get(0).origin == Origin.SHAPE) {
            return List.of(idFrom(fileStem));
        }
        Set<String> wanted = wishes.stream().map(Wish::id).collect(Collectors.toCollection(HashSet::new));
        Set<String> granted = new HashSet<>(labelsByGivenId.keySet());
        Map<String, Integer> lastNumbers = new HashMap<>();
        List<String> ids = new ArrayList<>();
        for (Wish wish : wishes) {
            String id = wish.id;
            if (wish.origin != Origin.GIVEN && !granted.add(id)) {
                do {
                    id = wish.id + "-" + (1 + lastNumbers.merge(wish.id, 1, Integer::sum));
                } while (!wanted.add(id));
            }
            ids.add(id);
        }
        return ids;
    }

    private static String idFrom(String name) {
        // Macs write accents apart from their letters, which would make one fence into two.
        String line = Normalizer.normalize(name, Normalizer.Form.NFC)
                .replaceAll("[\\p{Cc} ]+", " ")
                .strip();
        int length = Math.min(line.codePointCount(0, line.length()), Limits.ID_CHARACTERS - SUFFIX_CHARACTERS);
        return line.substring(0, line.offsetByCodePoints(0, length));
    }
}
