package dev.fenceline.formats.table;

import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.Format;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.file.Layers;
import dev.fenceline.formats.file.Source;
import java.io.IOException;
import java.util.List;
import java.util.function.ToIntFunction;

/** Reads the table of a CSV file, or of a workbook. */
public final class Tables {
    @FunctionalInterface
    public interface Reading<T> {
        T from(Table table) throws IOException;
    }

    private Tables() {}

    /**
     * Reads a file's one table. A {@link Problem} from the reading gets the file's name in front.
     *
     * @param sheets what the user named with --layer, for a workbook of several
     * @param score how many of the wanted columns a candidate header has
     */
    public static <T> T read(Source source, List<String> sheets, ToIntFunction<Header> score, Reading<T> reading) {
        return InputFile.read(source, file -> {
            if (file.format() != Format.CSV && file.format() != Format.WORKBOOK) {
                throw FileProblem.FILE_UNSUPPORTED.refusal(
                        "This is not a table. Give a CSV file or an .xlsx workbook.");
            }
            List<Table> chosen =
                    Layers.choose(in(file, score), Table::name, table -> score.applyAsInt(table.header()) > 0, sheets);
            if (chosen.size() > 1) {
                throw FileProblem.LAYER_NEEDED.refusal("layer", "Name only one sheet of this workbook with --layer.");
            }
            return reading.from(chosen.get(0));
        });
    }

    /** At least one. Empty sheets are left out. */
    public static List<Table> in(InputFile file, ToIntFunction<Header> score) throws IOException {
        return file.format() == Format.WORKBOOK ? SheetTable.allIn(file, score) : List.of(new CsvTable(file, score));
    }

    /** Among equals, a row of several cells beats a title, so that a refusal lists the real names. */
    static int rank(Header candidate, ToIntFunction<Header> score) {
        return 2 * score.applyAsInt(candidate) + (candidate.size() > 2 ? 1 : 0);
    }
}
