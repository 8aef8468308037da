package dev.fenceline.formats.pingfile;

import dev.fenceline.formats.value.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** The pings of a file that were refused. All are counted, and the first thousand are named by line. */
public final class Refusals {
    public record Refusal(long line, String code, String reason) {
        @Override
        public String toString() {
            return "line " + line + ": " + reason;
        }
    }

    private static final int MAX_NAMED = 1_000;
    private static final int EXAMPLES = 5;

    private final List<Refusal> named = new ArrayList<>();
    private long count;

    void add(long line, Problem problem) {
        add(line, problem.code().text(), problem.detail());
    }

    public void add(long line, String code, String reason) {
        if (count++ < MAX_NAMED) {
            named.add(new Refusal(line, code, reason));
        }
    }

    void addAll(Refusals later) {
        later.named.stream().limit(MAX_NAMED - named.size()).forEach(named::add);
        count += later.count;
    }

    public long count() {
        return count;
    }

    /** In order of line. */
    public List<Refusal> named() {
        return named.stream().sorted(Comparator.comparingLong(Refusal::line)).toList();
    }

    /** For a file in which nothing was usable. */
    String explanation() {
        return count == 0
                ? ""
                : named.stream()
                        .limit(EXAMPLES)
                        .map(refusal -> "\n  " + refusal)
                        .collect(Collectors.joining("", " Refused: " + count + ".", ""));
    }
}
