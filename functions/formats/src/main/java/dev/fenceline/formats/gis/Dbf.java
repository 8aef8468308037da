package dev.fenceline.formats.gis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Json;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The dBASE table that holds a Shapefile's properties, one row for each shape. */
final class Dbf {
    private static final int BLOCK_BYTES = 32;
    private static final int NAME_BYTES = 11;
    private static final byte END_OF_FIELDS = 0x0D;
    private static final int MAX_LONG_DIGITS = 18;

    /** The code pages that the header's language byte stands for. */
    private static final Map<Integer, String> CODE_PAGES = Map.ofEntries(
            Map.entry(0x01, "437"),
            Map.entry(0x02, "850"),
            Map.entry(0x03, "1252"),
            Map.entry(0x13, "932"),
            Map.entry(0x26, "866"),
            Map.entry(0x4D, "936"),
            Map.entry(0x4E, "949"),
            Map.entry(0x4F, "950"),
            Map.entry(0x50, "874"),
            Map.entry(0x57, "1252"),
            Map.entry(0x58, "1252"),
            Map.entry(0x59, "1252"),
            Map.entry(0x64, "852"),
            Map.entry(0x65, "866"),
            Map.entry(0x78, "950"),
            Map.entry(0x79, "949"),
            Map.entry(0x7A, "936"),
            Map.entry(0x7B, "932"),
            Map.entry(0x7C, "874"),
            Map.entry(0x7D, "1255"),
            Map.entry(0x7E, "1256"),
            Map.entry(0xC8, "1250"),
            Map.entry(0xC9, "1251"),
            Map.entry(0xCA, "1254"),
            Map.entry(0xCB, "1253"),
            Map.entry(0xCC, "1257"));

    private record Field(String name, char type, int offset, int length) {}

    private final InputStream in;
    private final CharsetDecoder decoder;
    private final long count;
    private final int rowBytes;
    private final List<Field> fields = new ArrayList<>();

    /** @param cpg the file that names the encoding */
    Dbf(InputStream in, Optional<InputFile> cpg) throws IOException {
        this.in = in;
        ByteBuffer header = Blocks.read(in, BLOCK_BYTES);
        count = Integer.toUnsignedLong(header.getInt(4));
        rowBytes = Short.toUnsignedInt(header.getShort(10));
        String declared = cpg.isEmpty()
                ? ""
                : new String(cpg.get().bytes().readNBytes(64), UTF_8)
                        .replace("\uFEFF", "")
                        .strip();
        decoder = charset(declared.isEmpty() ? CODE_PAGES.getOrDefault(header.get(29) & 0xFF, "UTF-8") : declared)
                .newDecoder();
        ByteBuffer list = Blocks.read(in, Math.max(0, Short.toUnsignedInt(header.getShort(8)) - BLOCK_BYTES));
        int offset = 1;
        for (int at = 0; at + BLOCK_BYTES <= list.limit() && list.get(at) != END_OF_FIELDS; at += BLOCK_BYTES) {
            int length = list.get(at + 16) & 0xFF;
            fields.add(new Field(text(list, at, NAME_BYTES), (char) list.get(at + NAME_BYTES), offset, length));
            offset += length;
        }
        if (offset > rowBytes) {
            throw FileProblem.FILE_DAMAGED.refusal("The Shapefile's .dbf is damaged.");
        }
    }

    long count() {
        return count;
    }

    /** Empty for a row that is marked as deleted. */
    Optional<ObjectNode> next() throws IOException {
        ByteBuffer row = Blocks.read(in, rowBytes);
        if (row.get(0) == '*') {
            return Optional.empty();
        }
        ObjectNode properties = Json.MAPPER.createObjectNode();
        for (Field field : fields) {
            // The other types are binary, or point into a further file.
            if ("CNFLD".indexOf(field.type) >= 0) {
                properties.set(field.name, value(field.type, text(row, field.offset, field.length)));
            }
        }
        return Optional.of(properties);
    }

    private static JsonNode value(char type, String text) {
        if (text.isEmpty()) {
            return NullNode.getInstance();
        }
        return switch (type) {
            case 'N', 'F' -> number(text.replace(',', '.'));
            case 'L' -> text.equals("?") ? NullNode.getInstance() : BooleanNode.valueOf(text.matches("[TtYy]"));
            case 'D' ->
                text.matches("0+")
                        ? NullNode.getInstance()
                        : TextNode.valueOf(text.replaceFirst("^(\\d{4})(\\d\\d)(\\d\\d)$", "$1-$2-$3"));
            default -> TextNode.valueOf(text);
        };
    }

    /** Stars stand for no value. */
    private static JsonNode number(String text) {
        if (text.length() <= MAX_LONG_DIGITS && text.matches("-?\\d+")) {
            return LongNode.valueOf(Long.parseLong(text));
        }
        double number = Decimals.parse(text);
        return Double.isFinite(number) ? DecimalNode.valueOf(BigDecimal.valueOf(number)) : NullNode.getInstance();
    }

    /** A writer cuts long text at a byte, perhaps within a character, which is then left out. */
    private String text(ByteBuffer bytes, int offset, int width) {
        int length = 0;
        while (length < width && bytes.get(offset + length) != 0) {
            length++;
        }
        var text = CharBuffer.allocate(length);
        if (decoder.reset()
                .decode(bytes.slice(offset, length), text, length < width)
                .isError()) {
            throw FileProblem.FILE_ENCODING.refusal("The text in the Shapefile's .dbf is not " + decoder.charset()
                    + ". Name its encoding, such as windows-1252, in a .cpg file beside it.");
        }
        return text.flip().toString().strip();
    }

    /** Esri writes "1252", "ANSI 1252", "88591" and "UTF8" too. */
    private static Charset charset(String declared) {
        String name = declared.toUpperCase(Locale.ROOT)
                .replaceFirst("^(ANSI|OEM) ?", "")
                .replaceFirst("^(ISO)?[ -]?8859-?", "ISO-8859-")
                .replaceFirst("^65001$", "UTF-8")
                .replaceFirst("^(CP)?(874|932|936|949|950)$", "MS$2")
                .replaceFirst("^\\d+$", "CP$0");
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw FileProblem.FILE_ENCODING.refusal("The Shapefile's .cpg names the encoding " + Cells.shown(declared)
                    + ", which is not known. Write one such as UTF-8 or windows-1252 in it.");
        }
    }
}
