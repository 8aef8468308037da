package dev.fenceline.formats.output;

import com.fasterxml.jackson.databind.node.NullNode;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.fenceline.formats.value.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prints records one a line. Closing it flushes the output and leaves that open. */
public final class RecordWriter<T> implements AutoCloseable {
    public static final String FORMAT_HELP = "json (one object a line, the default) or csv.";

    public enum Format {
        JSON,
        CSV
    }

    /** A column of the CSV form. Its value is text, a number, a boolean, a JSON object, an enum constant or null. */
    public record Column<T>(String name, Function<T, @Nullable Object> value) {}

    private static final Pattern FORMULA_START = Pattern.compile("[\\t\\r\\n]|[\\s\\p{Z}]*[-=+@－＝＋＠]");

    private static final int RECORDS_PER_TASK = 250;
    private static final int RECORDS_PER_CHECK = 1_000;

    private final PrintWriter out;
    private final List<Column<T>> columns;
    private final @Nullable CsvWriter csv;
    private long written;

    public RecordWriter(PrintWriter out, Format format, List<Column<T>> columns) {
        this.out = out;
        this.columns = columns;
        csv = format == Format.JSON
                ? null
                : CsvWriter.builder()
                        .lineDelimiter(LineDelimiter.LF)
                        .quoteStrategy(new SeparatorQuoting())
                        .build(out)
                        .writeRecord(columns.stream().map(Column::name).toList());
    }

    public void write(T record) {
        format(List.of(record)).run();
    }

    /** Prints in order, but makes and formats the records on all processors. */
    public <S> void writeAll(List<S> sources, Function<S, T> toRecord) {
        IntStream.range(0, (sources.size() + RECORDS_PER_TASK - 1) / RECORDS_PER_TASK)
                .parallel()
                .mapToObj(task -> sources.subList(
                        task * RECORDS_PER_TASK, Math.min((task + 1) * RECORDS_PER_TASK, sources.size())))
                .map(some -> format(some.stream().map(toRecord).toList()))
                .forEachOrdered(Runnable::run);
    }

    /** Formats the records at once, and returns what prints them. */
    private Runnable format(List<T> records) {
        CsvWriter table = csv;
        if (table == null) {
            String lines = Json.lines(records);
            return () -> {
                // Not println, which flushes.
                out.write(lines);
                out.write('\n');
                count(records.size());
            };
        }
        List<List<String>> rows = records.stream().map(this::cellsOf).toList();
        return () -> {
            rows.forEach(table::writeRecord);
            count(rows.size());
        };
    }

    /** Looks now and then whether the output still takes anything, so that a long list is not made for nobody. */
    private void count(int records) {
        long before = written;
        written += records;
        if (written / RECORDS_PER_CHECK > before / RECORDS_PER_CHECK) {
            OutputFailure.check(out);
        }
    }

    public static boolean startsAsFormula(String text) {
        return FORMULA_START.matcher(text).lookingAt();
    }

    private List<String> cellsOf(T record) {
        return columns.stream().map(column -> cell(column.value.apply(record))).toList();
    }

    public long written() {
        return written;
    }

    /** @throws OutputFailure unless the output has taken every record so far */
    public void flush() {
        close();
        OutputFailure.check(out);
    }

    @Override
    public void close() {
        try {
            (csv == null ? out : csv).flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A leading apostrophe makes a spreadsheet show as text what it would otherwise run. */
    private static String cell(@Nullable Object value) {
        if (value instanceof String text) {
            return startsAsFormula(text) ? "'" + text : text;
        }
        if (value instanceof Enum<?> constant) {
            return constant.name().toLowerCase(Locale.ROOT);
        }
        if (value instanceof Double real) {
            return BigDecimal.valueOf(real).stripTrailingZeros().toPlainString();
        }
        return value == null || value instanceof NullNode ? "" : value.toString();
    }

    /** A spreadsheet in another locale splits at semicolons or tabs, where a formula could then begin. */
    private static final class SeparatorQuoting implements QuoteStrategy {
        @Override
        public boolean quoteValue(int line, int field, String value) {
            return value.indexOf(';') >= 0 || value.indexOf('\t') >= 0;
        }
    }
}
