package dev.fenceline.engine.rules;

import java.util.List;
import java.util.stream.Stream;

/** The short immutable lists that a state holds. */
final class Lists {
    private Lists() {}

    static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }

    /** As {@link #plus}, dropping the oldest to stay within a size. */
    static <T> List<T> plusWithin(List<T> list, T last, int maxSize) {
        return plus(list.subList(Math.max(0, list.size() + 1 - maxSize), list.size()), last);
    }
}
