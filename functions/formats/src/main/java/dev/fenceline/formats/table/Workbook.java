package dev.fenceline.formats.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.file.Archive;
import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.xml.XmlElement;
import dev.fenceline.formats.xml.XmlFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The parts of an .xlsx file. What its sheets share is held within a limit, and their rows are streamed. Spreadsheet
 * libraries hold the whole archive and every formula, with no bound.
 */
final class Workbook {
    record Sheet(String name, Archive.Member part) {}

    private record Link(String type, String target) {}

    private static final int MAX_SHEETS = 1_000;
    private static final int SHARED_TEXT_BYTES = 16;
    private static final int ENTRY_BYTES = 128;

    private final Archive archive;
    private final Map<String, Link> links = new HashMap<>();
    private final Map<String, String> sheetNamesByLink = new LinkedHashMap<>();

    /** As UTF-8, which takes half the memory of a short String. */
    private final List<byte[]> texts = new ArrayList<>();

    private final List<SheetCells.NumberStyle> styles = new ArrayList<>();
    private boolean countsFrom1904;
    private long heldBytes;

    Workbook(Archive archive) throws IOException {
        this.archive = archive;
        Archive.Member main = archive.members("xl/workbook\\d*\\.xml").get(0);
        read(main, "workbook", Set.of("sheet", "workbookPr"), this::takeSheetOrEpoch);
        read(
                part("_rels/" + main.name().substring("xl/".length()) + ".rels").orElseThrow(Workbook::damaged),
                "Relationships",
                Set.of("Relationship"),
                link -> links.put(
                        held(link.attribute("Id")),
                        new Link(held(link.attribute("Type")), held(link.attribute("Target")))));
        Optional<Archive.Member> shared = linked("sharedStrings");
        if (shared.isPresent()) {
            read(shared.get(), "sst", Set.of("si"), item -> {
                byte[] text = SheetCells.richText(item).getBytes(UTF_8);
                hold(SHARED_TEXT_BYTES + text.length);
                texts.add(text);
            });
        }
        Optional<Archive.Member> styleSheet = linked("styles");
        if (styleSheet.isPresent()) {
            readStyles(styleSheet.get());
        }
    }

    /** Without those that are only a chart. */
    List<Sheet> sheets() {
        Map<Archive.Member, Sheet> byPart = new LinkedHashMap<>();
        sheetNamesByLink.forEach((id, name) -> {
            Link link = Optional.ofNullable(links.get(id)).orElseThrow(Workbook::damaged);
            if (link.type.endsWith("/worksheet")) {
                Archive.Member part = part(link.target).orElseThrow(Workbook::damaged);
                byPart.putIfAbsent(part, new Sheet(name, part));
            }
        });
        return List.copyOf(byPart.values());
    }

    /** The rows that are not empty, until the action returns false. */
    void readWhile(Sheet sheet, Predicate<Row> action) throws IOException {
        var cells = new SheetCells(texts, styles, countsFrom1904);
        try (InputStream in = sheet.part.open()) {
            XmlFile.readWhile(in, List.of("worksheet"), Set.of("row"), element -> {
                Row row = cells.row(element);
                return row.isEmptyFrom(0) || action.test(row);
            });
        }
    }

    /** Counts a text that stays in memory for as long as the workbook. */
    String held(String text) {
        hold(ENTRY_BYTES + text.length());
        return text;
    }

    static Problem damaged() {
        return FileProblem.FILE_DAMAGED.refusal(
                "The workbook is damaged. Save it again as an Excel workbook (.xlsx), or as CSV UTF-8.");
    }

    private void hold(int bytes) {
        heldBytes += bytes;
        FileLimits.requireAtMost(
                FileLimits.WORKBOOK_TEXT_MEGABYTES, heldBytes, "The workbook's text", "Save the sheet as CSV UTF-8.");
    }

    private void takeSheetOrEpoch(XmlElement element) {
        if (element.name.equals("workbookPr")) {
            countsFrom1904 |= element.attribute("date1904").matches("1|true");
            return;
        }
        sheetNamesByLink.put(held(element.prefixedAttribute("id")), held(element.attribute("name")));
        if (sheetNamesByLink.size() > MAX_SHEETS) {
            throw FileProblem.FILE_TOO_LARGE.refusal("The workbook has more than " + MAX_SHEETS + " sheets.");
        }
    }

    /** Conditional formats have number formats too, whose ids may be those of others. */
    private void readStyles(Archive.Member part) throws IOException {
        Map<String, SheetCells.NumberStyle> byId = new HashMap<>();
        read(part, "styleSheet", Set.of("numFmt", "xf"), element -> {
            String id = held(element.attribute("numFmtId"));
            String list = element.parent == null ? "" : element.parent.name;
            if (list.equals("numFmts")) {
                byId.put(id, SheetCells.NumberStyle.of(element.attribute("formatCode")));
            } else if (list.equals("cellXfs")) {
                styles.add(byId.computeIfAbsent(id, SheetCells.NumberStyle::builtIn));
            }
        });
    }

    private Optional<Archive.Member> linked(String type) {
        return links.values().stream()
                .filter(link -> link.type.endsWith("/" + type))
                .findFirst()
                .flatMap(link -> part(link.target));
    }

    private Optional<Archive.Member> part(String target) {
        return archive.member(target.startsWith("/") ? target.substring(1) : "xl/" + target);
    }

    private static void read(Archive.Member part, String root, Set<String> records, Consumer<XmlElement> action)
            throws IOException {
        try (InputStream in = part.open()) {
            XmlFile.read(in, List.of(root), records, action);
        }
    }
}
