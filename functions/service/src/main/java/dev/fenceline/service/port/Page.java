package dev.fenceline.service.port;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A part of a list.
 *
 * @param next the position after which the list goes on, or null at its end
 */
public record Page<T>(List<T> items, @Nullable String next) {
    /** The page made of {@code fetched}, a read of at most {@code limit} + 1 items, of which the last only shows that there are more. */
    public static <T> Page<T> of(List<T> fetched, int limit, Function<T, String> position) {
        return fetched.size() <= limit
                ? new Page<>(fetched, null)
                : new Page<>(fetched.subList(0, limit), position.apply(fetched.get(limit - 1)));
    }

    public <R> Page<R> map(Function<T, R> convert) {
        return new Page<>(items.stream().map(convert).toList(), next);
    }
}
