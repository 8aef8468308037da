package dev.fenceline.formats.xml;

import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.Layers;
import dev.fenceline.formats.file.OtherFormats;
import java.io.IOException;
import java.io.InputStream;
import java.io.UnsupportedEncodingException;
import java.nio.CharBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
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

    /** What an element counts for, beside its text, towards the limit on a record. */
    private static final int ELEMENT_BYTES = 64;

    private final List<String> rootNames;
    private final Set<String> recordNames;
    private final Consumer<XmlElement> action;
    private @Nullable Locator locator;
    private @Nullable XmlElement open;
    private int depth;
    private long heldBytes;

    /** One for each record that is open. */
    private final Deque<Long> heldBeforeRecords = new ArrayDeque<>();

    private XmlFile(List<String> rootNames, Set<String> recordNames, Consumer<XmlElement> action) {
        this.rootNames = rootNames;
        this.recordNames = recordNames;
        this.action = action;
    }

    /** Hands over each record as it ends, with its ancestors and their names, and then lets go of it. */
    public static void read(
            InputStream in, List<String> rootNames, Set<String> recordNames, Consumer<XmlElement> action)
            throws IOException {
        try {
            SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.newSAXParser().parse(in, new XmlFile(rootNames, recordNames, action));
        } catch (UnsupportedEncodingException e) {
            throw FileProblem.FILE_ENCODING.refusal(
                    "The XML declares an encoding that is not known. Save it as UTF-8.");
        } catch (SAXParseException e) {
            throw FileProblem.FILE_DAMAGED.refusal(
                    "The XML cannot be read at line " + e.getLineNumber() + ": " + e.getMessage());
        } catch (SAXException e) {
            throw FileProblem.FILE_DAMAGED.refusal("The XML cannot be read: " + e.getMessage());
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void setDocumentLocator(Locator locator) {
        this.locator = locator;
    }

    @Override
    public void startElement(String uri, String localName, String qualifiedName, Attributes given) {
        String name = withoutPrefix(qualifiedName);
        if (open == null && !rootNames.contains(name)) {
            OtherFormats.refuseByRoot(name);
            throw FileProblem.FILE_UNSUPPORTED.refusal(
                    "The XML starts with " + Cells.shown(name) + ", not " + Layers.listed(rootNames) + ".");
        }
        if (++depth > MAX_DEPTH) {
            throw FileProblem.FILE_DAMAGED.refusal("The XML is nested deeper than the limit of " + MAX_DEPTH + ".");
        }
        Map<String, String> attributes = new HashMap<>();
        for (int i = 0; i < given.getLength(); i++) {
            attributes.put(given.getQName(i), given.getValue(i));
        }
        open = new XmlElement(name, requireNonNull(locator).getLineNumber(), open, Map.copyOf(attributes));
        if (recordNames.contains(name)) {
            heldBeforeRecords.push(heldBytes);
        }
        hold(ELEMENT_BYTES);
    }

    @Override
    public void characters(char[] characters, int start, int length) {
        XmlElement element = requireNonNull(open);
        boolean isIndent = element.content.isEmpty()
                && CharBuffer.wrap(characters, start, length).chars().allMatch(c -> c <= ' ');
        if (!isIndent && isKept(element)) {
            hold(length);
            element.content.append(characters, start, length);
        }
    }

    @Override
    public void endElement(String uri, String localName, String qualifiedName) {
        XmlElement ended = requireNonNull(open);
        open = ended.parent;
        depth--;
        if (recordNames.contains(ended.name)) {
            heldBytes = heldBeforeRecords.pop();
            action.accept(ended);
        } else if (open != null && isKept(ended)) {
            open.children.add(ended);
        } else {
            // Outside the records, nothing outlives the element that it is in.
            heldBytes = 0;
        }
    }

    private boolean isKept(XmlElement element) {
        return !heldBeforeRecords.isEmpty()
                || (element.name.equals("name") && element.parent != null && element.parent.children.isEmpty());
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

    private static String withoutPrefix(String qualifiedName) {
        return qualifiedName.substring(qualifiedName.indexOf(':') + 1);
    }
}
