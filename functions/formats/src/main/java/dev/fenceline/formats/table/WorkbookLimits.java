package dev.fenceline.formats.table;

import com.fasterxml.aalto.UncheckedStreamException;
import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.fenceline.formats.file.Archive;
import dev.fenceline.formats.file.CountingStream;
import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import java.io.IOException;
import java.io.InputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** Refuses, before the library opens it, a workbook whose texts or whose single row would take much memory. */
final class WorkbookLimits {
    /** Excel's own limits are 16,384 columns, up to XFD, and 32,767 characters in a cell. */
    private static final int MAX_COLUMNS = 16_384;

    private static final int MAX_COLUMN_LETTERS = 3;
    private static final int MAX_ROW_BYTES = 1024 * 1024;

    private long bytesRead;
    private long bytesAtMark;

    private WorkbookLimits() {}

    static void require(Archive archive) throws IOException {
        long heldBytes = archive.members("xl/(?!calcChain)[^/]*\\.xml|.*\\.rels|[^/]*").stream()
                .mapToLong(Archive.Member::unpackedBytes)
                .sum();
        FileLimits.requireAtMost(
                FileLimits.WORKBOOK_TEXT_MEGABYTES, heldBytes, "The workbook's text", "Save the sheet as CSV UTF-8.");
        for (Archive.Member sheet : archive.members("xl/worksheets/[^/]*\\.xml")) {
            var limits = new WorkbookLimits();
            try (InputStream in = new CountingStream(sheet.open(), limits::count)) {
                limits.requireShortRows(in);
            } catch (XMLStreamException | UncheckedStreamException e) {
                throw SheetTable.damaged();
            }
        }
    }

    private void requireShortRows(InputStream sheet) throws XMLStreamException {
        XMLInputFactory factory = new InputFactoryImpl();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        XMLStreamReader xml = factory.createXMLStreamReader(sheet);
        boolean inRow = false;
        int cells = 0;
        while (xml.hasNext()) {
            xml.next();
            if (xml.hasName() && xml.getLocalName().equals("row")) {
                inRow = xml.isStartElement();
                cells = 0;
            } else if (xml.isStartElement() && xml.getLocalName().equals("c")) {
                requireSmall(++cells <= MAX_COLUMNS && hasShortColumn(xml.getAttributeValue(null, "r")));
            }
            bytesAtMark = inRow ? bytesAtMark : bytesRead;
        }
    }

    private void count(long bytes) {
        bytesRead = bytes;
        requireSmall(bytesRead - bytesAtMark <= MAX_ROW_BYTES);
    }

    private static boolean hasShortColumn(@Nullable String address) {
        return address == null
                || address.length() <= MAX_COLUMN_LETTERS
                || Character.isDigit(address.charAt(MAX_COLUMN_LETTERS));
    }

    private static void requireSmall(boolean small) {
        if (!small) {
            throw FileProblem.FILE_TOO_LARGE.refusal(
                    "A row of the workbook has more than the limit of 1 MB in its cells, or more than 16,384 columns.");
        }
    }
}
