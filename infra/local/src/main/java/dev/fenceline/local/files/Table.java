package dev.fenceline.local.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.fenceline.formats.value.Problem;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** A CSV or TSV file. Its header is the line, under the separator, that has the most column names we know. */
final class Table {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int SAMPLE_CHARACTERS = 32 * 1024;
    private static final int MAX_LINES_ABOVE_HEADER = 50;

    /** A name may wrap within its quotes. */
    private static final int MAX_HEADER_LINES = 5;

    private record Layout(char separator, int linesAbove, Header header, int score) {}

    private final BufferedReader text;
    private final Layout layout;

    /** @param score how many of the wanted columns a candidate header has */
    Table(BufferedReader text, ToIntFunction<Header> score) throws IOException {
        this.text = text;
        List<String> lines =
                sample(text).lines().limit(MAX_LINES_ABOVE_HEADER + 1).toList();
        Layout best = null;
        for (int index = 0; index < lines.size(); index++) {
            if (Cells.trim(lines.get(index)).isEmpty()) {
                continue;
            }
            String from = String.join("\n", lines.subList(index, Math.min(index + MAX_HEADER_LINES, lines.size())));
            for (char separator : SEPARATORS) {
                var header = new Header(firstRecord(from, separator));
                // Among equals, a line that splits beats a title, so that a refusal lists the real names.
                int points = 2 * score.applyAsInt(header) + (header.size() > 2 ? 1 : 0);
                best = best == null || points > best.score ? new Layout(separator, index, header, points) : best;
            }
        }
        if (best == null) {
            throw Problem.invalid(null, "The file is empty.");
        }
        layout = best;
    }

    Header header() {
        return layout.header;
    }

    /** Spreadsheets separate by semicolons where the comma is the decimal mark. */
    boolean suggestsDecimalComma() {
        return layout.separator == ';';
    }

    /** The rows below the header, but for empty ones and comments. */
    void forEachRow(Consumer<Row> action) throws IOException {
        for (int i = 0; i < layout.linesAbove; i++) {
            text.readLine();
        }
        long line = layout.linesAbove;
        try (CsvReader<CsvRecord> records = reader(layout.separator).ofCsvRecord(text)) {
            for (CsvRecord record : records) {
                line = layout.linesAbove + record.getStartingLineNumber();
                var row = new Row(line, record.getFields());
                if (record.getStartingLineNumber() > 1
                        && !row.isEmptyFrom(row.cell(0).startsWith("#") ? 1 : 0)) {
                    action.accept(row);
                }
            }
        } catch (UncheckedIOException e) {
            throw e.getCause() == null ? new IOException(e) : e.getCause();
        } catch (CsvParseException e) {
            // Reading on could take any number of rows for one cell.
            throw Problem.invalid(
                    null, "The row after line " + line + " has a stray or unclosed quote, or a cell of over 16 MB.");
        }
    }

    private static List<String> firstRecord(String lines, char separator) {
        try {
            return reader(separator).ofCsvRecord(lines).iterator().next().getFields();
        } catch (CsvParseException e) {
            return List.of(lines.lines().findFirst().orElseThrow());
        }
    }

    private static CsvReader.CsvReaderBuilder reader(char separator) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .trimWhitespacesAroundQuotes(true);
    }

    private static String sample(BufferedReader text) throws IOException {
        text.mark(SAMPLE_CHARACTERS + 1);
        var sample = new StringBuilder();
        for (int next; sample.length() < SAMPLE_CHARACTERS && (next = text.read()) >= 0; ) {
            sample.append((char) next);
        }
        text.reset();
        return sample.toString();
    }
}
