package dev.fenceline.formats.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** A CSV or TSV file. Its header is the line, under the separator, that has the most column names we know. */
final class CsvTable implements Table {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int SAMPLE_CHARACTERS = 32 * 1024;

    /** A name may wrap within its quotes. */
    private static final int MAX_HEADER_LINES = 5;

    private record Layout(char separator, int linesAbove, Header header, int score) {}

    private final InputFile file;
    private final Layout layout;
    private final List<String> lines;

    /** @param score how many of the wanted columns a candidate header has */
    CsvTable(InputFile file, ToIntFunction<Header> score) throws IOException {
        this.file = file;
        try (Reader text = file.text()) {
            lines = start(text).lines().limit(MAX_ROWS_ABOVE_HEADER + 1).toList();
        }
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
        if (lines.stream().limit(1).anyMatch(line -> line.contains("\0"))) {
            throw FileProblem.FILE_UNSUPPORTED.refusal(
                    "This is not UTF-8 text, nor another format that is read. Save it as UTF-8 CSV or GeoJSON.");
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
    public List<Row> sample() {
        return IntStream.range(layout.linesAbove + 1, lines.size())
                .filter(index -> !Cells.trim(lines.get(index)).isEmpty())
                .mapToObj(index -> new Row(index + 1L, firstRecord(lines.get(index), layout.separator)))
                .filter(Row::holdsData)
                .toList();
    }

    @Override
    public void forEachRow(Consumer<Row> action) throws IOException {
        readRows(file.bytes(), 0, action);
    }

    @Override
    public void forEachRow(Supplier<Part> parts, Consumer<Row> rest) throws IOException {
        CsvParts.Position reached = CsvParts.read(file.bytes(), parts, this::readPart);
        InputStream in = file.bytes();
        in.skipNBytes(reached.bytes());
        readRows(in, reached.lines(), rest);
    }

    /** With no quote in it, a part needs no parser: every separator ends a cell, and every line end a row. */
    private void readPart(byte[] part, long linesBefore, Consumer<Row> action) throws IOException {
        String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(part)).toString();
        if (linesBefore == 0 || text.indexOf('"') >= 0) {
            readRows(new ByteArrayInputStream(part), linesBefore, action);
            return;
        }
        long line = linesBefore;
        for (int start = 0; start < text.length(); ) {
            List<String> cells = new ArrayList<>(layout.header.size());
            start = splitLine(text, start, cells);
            var row = new Row(++line, cells);
            if (row.holdsData()) {
                action.accept(row);
            }
        }
    }

    /** Returns where the next line starts. A part ends with a line feed. */
    private int splitLine(String text, int start, List<String> cells) {
        int cellStart = start;
        for (int at = start; ; at++) {
            char c = text.charAt(at);
            if (c == layout.separator || c == '\n' || c == '\r') {
                cells.add(text.substring(cellStart, at));
                cellStart = at + 1;
                if (c != layout.separator) {
                    return c == '\r' && text.charAt(at + 1) == '\n' ? at + 2 : at + 1;
                }
            }
        }
    }

    /** @param linesBefore 0 at the top of the file, where the header is yet to be passed */
    private void readRows(InputStream in, long linesBefore, Consumer<Row> action) throws IOException {
        boolean atTop = linesBefore == 0;
        BufferedReader text = atTop ? InputFile.textOf(in) : InputFile.restOfText(in);
        for (int i = 0; atTop && i < layout.linesAbove; i++) {
            text.readLine();
        }
        long firstLine = atTop ? layout.linesAbove : linesBefore;
        long line = firstLine;
        try (CsvReader<CsvRecord> records = reader(layout.separator).build(withinLimits(), text)) {
            for (CsvRecord record : records) {
                line = firstLine + record.getStartingLineNumber();
                var row = new Row(line, record.getFields());
                if (line > layout.linesAbove + 1 && row.holdsData()) {
                    action.accept(row);
                }
            }
        } catch (UncheckedIOException e) {
            throw e.getCause() == null ? new IOException(e) : e.getCause();
        } catch (CsvParseException e) {
            // Reading on could take any number of rows for one cell.
            throw FileProblem.FILE_DAMAGED.refusal("The row after line " + line
                    + " has a stray or unclosed quote, or has more than 16 MB or 16,384 cells.");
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

    private static CsvRecordHandler withinLimits() {
        return CsvRecordHandler.of(limits -> limits.maxFields(FileLimits.COLUMNS)
                .maxRecordSize((int) FileLimits.bytes(FileLimits.RECORD_MEGABYTES)));
    }

    private static String start(Reader text) throws IOException {

        var sample = new StringBuilder();
        for (int next; sample.length() < SAMPLE_CHARACTERS && (next = text.read()) >= 0; ) {
            sample.append((char) next);
        }

        return sample.toString();
    }
}
