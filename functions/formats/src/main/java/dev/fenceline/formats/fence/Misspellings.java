package dev.fenceline.formats.fence;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Warning;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Notices a user's own property that was probably meant as one of Fenceline's, and so silently does nothing. */
final class Misspellings {
    private static final int MAX_ERRORS = 2;

    /** Two errors turn a shorter name, such as {@code name}, into many an ordinary word. */
    private static final int MIN_LETTERS = 9;

    /** A shapefile cuts the names of its columns to this length. */
    private static final int SHAPEFILE_LETTERS = 10;

    private static final List<String> LONGER_NAMES = Stream.of(FenceProperty.values())
            .map(FenceProperty::key)
            .filter(name -> name.length() >= MIN_LETTERS)
            .toList();

    private Misspellings() {}

    static Optional<Warning> check(String given) {
        if (FenceProperty.named(given) != null) {
            return Optional.empty();
        }
        String name = given.toLowerCase(Locale.ROOT);
        for (String ours : LONGER_NAMES) {
            if (name.length() == SHAPEFILE_LETTERS && ours.startsWith(name)) {
                return warning(FenceWarning.SHORTENED_PROPERTY, given, ours + " cut short to ten letters");
            }
        }
        return LONGER_NAMES.stream()
                .filter(ours -> isWithin(MAX_ERRORS, name, ours))
                .findFirst()
                .flatMap(ours -> warning(FenceWarning.MISSPELT_PROPERTY, given, "a misspelling of " + ours));
    }

    private static Optional<Warning> warning(FenceWarning code, String given, String likeness) {
        return Optional.of(new Warning(
                code,
                "The property '" + Problem.excerpt(given) + "' is kept, but has no effect. It looks like " + likeness
                        + "."));
    }

    /** An error is a letter that is added, left out, changed, or swapped with the next. */
    private static boolean isWithin(int errors, String typed, String meant) {
        if (errors < 0 || Math.abs(typed.length() - meant.length()) > errors) {
            return false;
        }
        if (typed.isEmpty() || meant.isEmpty()) {
            return true;
        }
        if (typed.charAt(0) == meant.charAt(0)) {
            return isWithin(errors, typed.substring(1), meant.substring(1));
        }
        boolean swapped = typed.indexOf(meant.charAt(0)) == 1 && meant.indexOf(typed.charAt(0)) == 1;
        return isWithin(errors - 1, typed.substring(1), meant)
                || isWithin(errors - 1, typed, meant.substring(1))
                || isWithin(errors - 1, typed.substring(1), meant.substring(1))
                || (swapped && isWithin(errors - 1, typed.substring(2), meant.substring(2)));
    }
}
