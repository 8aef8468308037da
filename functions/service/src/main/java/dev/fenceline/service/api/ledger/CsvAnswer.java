package dev.fenceline.service.api.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.output.RecordWriter;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.tracks.LedgerProblem;
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Consumer;

/**
 * A list as a file. It comes whole or not at all: a table that is cut short would be billed from as if it were whole.
 *
 * @param advice says what to do about one that is too large
 */
record CsvAnswer(String name, String advice) {
    static boolean isWanted(Query query) {
        return query.choice("format", RecordWriter.Format.class) == RecordWriter.Format.CSV;
    }

    /** @param records passes each on */
    <T> ApiResponse of(List<RecordWriter.Column<T>> columns, Consumer<Consumer<T>> records) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new PrintWriter(bytes, false, UTF_8);
                var writer = new RecordWriter<>(out, RecordWriter.Format.CSV, columns)) {
            records.accept(record -> {
                writer.write(record);
                refuseOver(bytes.size(), advice);
            });
        }
        refuseOver(bytes.size(), advice);
        return ApiResponse.of(200, "text/csv; charset=utf-8", bytes.toByteArray())
                .withHeader("Content-Disposition", "attachment; filename=\"" + name + ".csv\"");
    }

    static void refuseOver(long bytes, String advice) {
        if (bytes > Limits.PAGE_BYTES) {
            throw new Problem(LedgerProblem.CSV_TOO_LARGE, null, "The CSV is larger than the limit of 4 MB. " + advice);
        }
    }
}
