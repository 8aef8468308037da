package dev.fenceline.formats.table;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** A CSV or TSV file. Its header is the line, under the separator, that has the most column names we know. */
final class CsvTable implements Table {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int SAMPLE_CHARACTERS = 32 * 1024;

    /** A name may wrap within its quotes. */
    private static final int MAX_HEADER_LINES = 5;

    private record Layout(char separator, int linesAbove, Header header, int score) {}

    private final InputFile file;
    private final Layout layout;

    /** @param score how many of the wanted columns a candidate header has */
    CsvTable(InputFile file, ToIntFunction<Header> score) throws IOException {
        this.file = file;
        List<String> lines =
                sample(file.text()).lines().limit(MAX_ROWS_ABOVE_HEADER + 1).toList();
        Layout best = null;
        for (int index = 0; index < lines.size(); index++) {
            if (Cells.trim(lines.get(index)).isEmpty()) {
                continue;
            }
            String from = String.join("\n", lines.subList(index, Math.min(index + MAX_HEADER_LINES, lines.size())));
            for (char separator : SEPARATORS) {
                var header = new Header(firstRecord(from, separator));
                int points = Tables.rank(header, score);
                best = best == null || points > best.score ? new Layout(separator, index, header, points) : best;
            }
        }
        if (best == null) {
            throw FileProblem.FILE_EMPTY.refusal("The file is empty.");
        }
        layout = best;
    }

    @Override
    public String name() {
        return file.stem();
    }

    @Override
    public Header header() {
        return layout.header;
    }

    /** Spreadsheets separate by semicolons where the comma is the decimal mark. */
    @Override
    public boolean suggestsDecimalComma() {
        return layout.separator == ';';
    }

    @Override
    public void forEachRow(Consumer<Row> action) throws IOException {
        BufferedReader text = file.text();
        for (int i = 0; i < layout.linesAbove; i++) {
            text.readLine();
        }
        long line = layout.linesAbove;
        try (CsvReader<CsvRecord> records = reader(layout.separator).ofCsvRecord(text)) {
            for (CsvRecord record : records) {
                line = layout.linesAbove + record.getStartingLineNumber();
                var row = new Row(line, record.getFields());
                if (record.getStartingLineNumber() > 1 && row.holdsData()) {
                    action.accept(row);
                }
            }
        } catch (UncheckedIOException e) {
            throw e.getCause() == null ? new IOException(e) : e.getCause();
        } catch (CsvParseException e) {
            // Reading on could take any number of rows for one cell.
            throw FileProblem.FILE_DAMAGED.refusal(
                    "The row after line " + line + " has a stray or unclosed quote, or a cell of over 16 MB.");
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

        var sample = new StringBuilder();
        for (int next; sample.length() < SAMPLE_CHARACTERS && (next = text.read()) >= 0; ) {
            sample.append((char) next);
        }

        return sample.toString();
    }
}
