package dev.fenceline.formats.xml;

import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.CountingStream;
import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.Layers;
import dev.fenceline.formats.file.OtherFormats;
import java.io.IOException;
import java.io.InputStream;
import java.io.UnsupportedEncodingException;
import java.nio.CharBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Streams the records of an XML file. A DOCTYPE is refused, so no entity is expanded and nothing is fetched. */
public final class XmlFile extends DefaultHandler {
    private static final int MAX_DEPTH = 100;

    /** The parser keeps every name that it has met. */
    private static final int MAX_NAMES = 10_000;

    private static final int CDATA_PIECE_CHARACTERS = 8 * 1024;

    /** What an element or an attribute counts for, beside its text, towards the limit on a record. */
    private static final int NODE_BYTES = 64;

    private static final class Enough extends SAXException {
        private static final long serialVersionUID = 1;
    }

    private final List<String> rootNames;
    private final Set<String> recordNames;
    private final Predicate<XmlElement> action;
    private final Set<String> names = new HashSet<>();
    private final long[] heldBeforeDepth = new long[MAX_DEPTH];
    private @Nullable Locator locator;
    private @Nullable XmlElement open;
    private int depth;
    private int openRecords;
    private long heldBytes;
    private long bytesRead;
    private long bytesAtLastEvent;

    private XmlFile(List<String> rootNames, Set<String> recordNames, Predicate<XmlElement> action) {
        this.rootNames = rootNames;
        this.recordNames = recordNames;
        this.action = action;
    }

    /** Hands over each record as it ends, with its ancestors and their names, and then lets go of it. */
    public static void read(
            InputStream in, List<String> rootNames, Set<String> recordNames, Consumer<XmlElement> action)
            throws IOException {
        readWhile(in, rootNames, recordNames, record -> {
            action.accept(record);
            return true;
        });
    }

    /** As {@link #read}, until the action returns false. */
    public static void readWhile(
            InputStream in, List<String> rootNames, Set<String> recordNames, Predicate<XmlElement> action)
            throws IOException {
        try {
            SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            SAXParser parser = factory.newSAXParser();
            parser.setProperty("jdk.xml.cdataChunkSize", CDATA_PIECE_CHARACTERS);
            var handler = new XmlFile(rootNames, recordNames, action);
            parser.parse(new CountingStream(in, handler::requireShortMarkup), handler);
        } catch (Enough e) {
            return;
        } catch (UnsupportedEncodingException e) {
            throw FileProblem.FILE_ENCODING.refusal(
                    "The XML declares an encoding that is not known. Save it as UTF-8.");
        } catch (SAXParseException e) {
            throw FileProblem.FILE_DAMAGED.refusal(
                    "The XML cannot be read at line " + e.getLineNumber() + ": " + shortened(e));
        } catch (SAXException e) {
            throw FileProblem.FILE_DAMAGED.refusal("The XML cannot be read: " + shortened(e));
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void setDocumentLocator(Locator locator) {
        this.locator = locator;
    }

    @Override
    public void processingInstruction(String target, String data) {
        count(target);
    }

    @Override
    public void startElement(String uri, String localName, String qualifiedName, Attributes given) {
        bytesAtLastEvent = bytesRead;
        count(qualifiedName);
        String name = qualifiedName.substring(qualifiedName.indexOf(':') + 1);
        if (open == null && !rootNames.contains(name)) {
            OtherFormats.refuseByRoot(name);
            throw FileProblem.FILE_UNSUPPORTED.refusal(
                    "The XML starts with " + Cells.shown(name) + ", not " + Layers.listed(rootNames) + ".");
        }
        if (depth == MAX_DEPTH) {
            throw FileProblem.FILE_DAMAGED.refusal("The XML is nested deeper than the limit of " + MAX_DEPTH + ".");
        }
        heldBeforeDepth[depth++] = heldBytes;
        Map<String, String> attributes = new HashMap<>();
        int bytes = NODE_BYTES;
        for (int i = 0; i < given.getLength(); i++) {
            count(given.getQName(i));
            attributes.put(given.getQName(i), given.getValue(i));
            bytes += NODE_BYTES + given.getValue(i).length();
        }
        open = new XmlElement(name, requireNonNull(locator).getLineNumber(), open, Map.copyOf(attributes));
        openRecords += recordNames.contains(name) ? 1 : 0;
        hold(bytes);
    }

    @Override
    public void characters(char[] characters, int start, int length) {
        bytesAtLastEvent = bytesRead;
        XmlElement element = requireNonNull(open);
        boolean isIndent = element.content.isEmpty()
                && !element.attribute("xml:space").equals("preserve")
                && CharBuffer.wrap(characters, start, length).chars().allMatch(c -> c <= ' ');
        if (!isIndent && isKept(element)) {
            hold(length);
            element.content.append(characters, start, length);
        }
    }

    @Override
    public void endElement(String uri, String localName, String qualifiedName) throws SAXException {
        XmlElement ended = requireNonNull(open);
        open = ended.parent;
        depth--;
        boolean isRecord = recordNames.contains(ended.name);
        if (!isRecord && open != null && isKept(ended)) {
            open.children.add(ended);
            return;
        }
        heldBytes = heldBeforeDepth[depth];
        if (isRecord) {
            openRecords--;
            if (!action.test(ended)) {
                throw new Enough();
            }
        }
    }

    private boolean isKept(XmlElement element) {
        return openRecords > 0
                || (element.name.equals("name") && element.parent != null && element.parent.children.isEmpty());
    }

    /** The parser hands over text in pieces, but holds a tag or a comment until its end. */
    private void requireShortMarkup(long totalBytes) {
        bytesRead = totalBytes;
        FileLimits.requireAtMost(
                FileLimits.MARKUP_MEGABYTES,
                bytesRead - bytesAtLastEvent,
                "A tag or a comment of the XML",
                "Remove it.");
    }

    private void count(String name) {
        if (names.add(name) && names.size() > MAX_NAMES) {
            throw FileProblem.FILE_TOO_LARGE.refusal("The XML has more than " + MAX_NAMES + " kinds of tag.");
        }
    }

    private void hold(int bytes) {
        heldBytes += bytes;
        if (heldBytes > FileLimits.bytes(FileLimits.RECORD_MEGABYTES)) {
            FileLimits.requireAtMost(
                    FileLimits.RECORD_MEGABYTES,
                    heldBytes,
                    "The element on line " + requireNonNull(open).line,
                    "Simplify or split it.");
        }
    }

    /** The parser quotes what it stumbled on, however long. */
    private static String shortened(SAXException cause) {
        return String.valueOf(cause.getMessage()).replaceFirst("(?s)^(.{300}).+", "$1...");
    }
}
