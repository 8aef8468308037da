package dev.fenceline.formats.crs;

import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Problem;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** One bracket of the well-known text of a coordinate system, such as {@code UNIT["Meter",1.0]}. */
record WktNode(String keyword, List<String> values, List<WktNode> children) {
    private static final int MAX_CHARACTERS = 64 * 1024;
    private static final Pattern TOKEN = Pattern.compile("\"[^\"]*\"|[\\[\\]()]|[^\\s,\"\\[\\]()]+");

    /** Of several that follow one another, the first. */
    static WktNode parse(String text) {
        if (text.length() > MAX_CHARACTERS) {
            throw damaged();
        }
        Deque<WktNode> open = new ArrayDeque<>();
        List<String> tokens =
                TOKEN.matcher(text).results().map(token -> token.group()).toList();
        for (int i = 0; i < tokens.size(); i++) {
            String token = tokens.get(i);
            if (i + 1 < tokens.size() && tokens.get(i + 1).matches("[\\[(]")) {
                open.push(new WktNode(token.toUpperCase(Locale.ROOT), new ArrayList<>(), new ArrayList<>()));
            } else if (open.isEmpty()) {
                break;
            } else if (token.matches("[])]")) {
                WktNode ended = open.pop();
                if (open.isEmpty()) {
                    return ended;
                }
                open.element().children.add(ended);
            } else if (!token.matches("[\\[(]")) {
                open.element().values.add(token.replace("\"", ""));
            }
        }
        throw damaged();
    }

    /** The first value. */
    String name() {
        return values.isEmpty() ? "" : values.get(0);
    }

    double number(int index) {
        double number = index < values.size() ? Decimals.parse(values.get(index)) : Double.NaN;
        if (!Double.isFinite(number)) {
            throw damaged();
        }
        return number;
    }

    Optional<WktNode> child(String keywords) {
        return children.stream()
                .filter(child -> child.keyword.matches(keywords))
                .findFirst();
    }

    WktNode required(String keywords) {
        return child(keywords).orElseThrow(WktNode::damaged);
    }

    /** The code under which EPSG lists this, if the text gives it. */
    Optional<Integer> epsgCode() {
        return child("AUTHORITY|ID")
                .filter(id -> id.name().equalsIgnoreCase("EPSG") && id.values.size() > 1)
                .map(id -> id.values.get(1))
                .filter(code -> code.matches("\\d{4,6}"))
                .map(Integer::valueOf);
    }

    private static Problem damaged() {
        return CoordinateSystem.unusable("The description of the coordinate system is damaged, or in an unknown form.");
    }
}
