package dev.fenceline.formats.table;

import static dev.fenceline.formats.testing.Inputs.assertRefused;
import static dev.fenceline.formats.testing.Inputs.sample;
import static dev.fenceline.formats.testing.Inputs.unzip;
import static dev.fenceline.formats.testing.Inputs.zip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SheetTableTest {
    private static final String STYLES = """
            <styleSheet><numFmts><numFmt numFmtId="164" formatCode="000"/><numFmt numFmtId="165" formatCode="0.0&quot; m&quot;;[Red]0"/></numFmts>
            <cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="14"/><xf numFmtId="21"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="31"/></cellXfs></styleSheet>""";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <c s="1"><v>45432.729166666664</v></c>          | 2024-05-20T17:30:00
            <c s="1"><v>45432</v></c>                       | 2024-05-20T00:00:00
            <c s="2"><v>45432</v></c>                       | 2024-05-20
            <c s="6"><v>45432</v></c>                       | 2024-05-20
            <c s="3"><v>0.72916666666666663</v></c>         | 17:30:00
            <c s="1"><f>A1+1</f><v>45432.5</v></c>          | 2024-05-20T12:00:00
            <c><v>3.56938035643809E+14</v></c>              | 356938035643809
            <c><v>50.005000000000003</v></c>                | 50.005
            <c s="4"><v>7</v></c>                           | 007
            <c s="5"><v>150</v></c>                         | 150
            <c t="b"><v>0</v></c>                           | false
            <c t="e"><f>NA()</f><v>#N/A</v></c>             | #N/A
            <c t="inlineStr"><is><t>Zoë</t></is></c>        | Zoë
            <c t="inlineStr"><is><r><t>a</t></r><r><t xml:space="preserve"> </t></r><r><t>b</t></r><rPh><t>c</t></rPh></is></c> | a b
            <c t="d"><v>2024-05-20T17:30:00</v></c>         | 2024-05-20T17:30:00
            """)
    void aCellReadsAsTheUserMeansIt(String cell, String text) {
        assertThat(firstCells(workbook(cell))).containsExactly(text);
    }

    @Test
    void aHugeCellOrTooMuchTextIsRefusedUnread() {
        Map<String, byte[]> wordy = workbook("");
        wordy.put(
                "xl/sharedStrings.xml",
                ("<sst>" + ("<si><t>" + "a".repeat(1 << 20) + "</t></si>").repeat(FileLimits.WORKBOOK_TEXT_MEGABYTES)
                                + "</sst>")
                        .getBytes(UTF_8));

        assertRefused(() -> firstCells(wordy), FileProblem.FILE_TOO_LARGE, "32 MB", "CSV");
        assertRefused(
                () -> firstCells(workbook("<c><v>" + "1".repeat(2 << 20) + "</v></c>")),
                FileProblem.FILE_TOO_LARGE,
                "cell");
        assertRefused(() -> firstCells(workbook("<c/>".repeat(100_000))), FileProblem.FILE_TOO_LARGE, "row");
        assertRefused(() -> firstCells(workbook("<c r=\"ZZZZZZ3\"/>")), FileProblem.FILE_TOO_LARGE, "row");
    }

    @Test
    void anOldMacCountsItsDaysFrom1904() {
        Map<String, byte[]> parts = workbook("<c s=\"2\"><v>43970</v></c>");
        parts.compute(
                "xl/workbook.xml",
                (name, xml) -> new String(xml, UTF_8)
                        .replace("<sheets>", "<workbookPr date1904=\"1\"/><sheets>")
                        .getBytes(UTF_8));

        assertThat(firstCells(parts)).containsExactly("2024-05-20");
    }

    @Test
    void aTextThatIsNotAmongTheSharedOnesIsDamage() {
        assertRefused(
                () -> firstCells(workbook("<c t=\"s\"><v>2000000000</v></c>")), FileProblem.FILE_DAMAGED, "workbook");
    }

    private static Map<String, byte[]> workbook(String cell) {
        String text = "<c t=\"inlineStr\"><is><t>%s</t></is></c>";
        Map<String, byte[]> parts = unzip(sample("book.xlsx"));
        parts.put("xl/styles.xml", STYLES.getBytes(UTF_8));
        parts.put(
                "xl/worksheets/sheet1.xml",
                ("<worksheet><sheetData><row r=\"1\">" + text.formatted("Report") + "</row><row r=\"2\">"
                                + text.formatted("wanted") + text.formatted("other") + "</row><row r=\"3\">" + cell
                                + text.formatted("x") + "</row></sheetData></worksheet>")
                        .getBytes(UTF_8));
        return parts;
    }

    private static List<String> firstCells(Map<String, byte[]> workbook) {
        return Tables.read(
                Source.of("book.xlsx", zip(workbook)), List.of(), header -> header.has("wanted") ? 1 : 0, table -> {
                    List<String> cells = new ArrayList<>();
                    table.forEachRow(row -> cells.add(row.cell(0)));
                    return cells;
                });
    }
}
