package dev.fenceline.formats.xml;

import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.FileProblem;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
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

    private final String rootName;
    private final Set<String> recordNames;
    private final Consumer<XmlElement> action;
    private @Nullable Locator locator;
    private @Nullable XmlElement open;
    private int depth;

    private XmlFile(String rootName, Set<String> recordNames, Consumer<XmlElement> action) {
        this.rootName = rootName;
        this.recordNames = recordNames;
        this.action = action;
    }

    /** Hands over each record as it ends, with its ancestors as far as they are read, and then lets go of it. */
    public static void read(InputStream in, String rootName, Set<String> recordNames, Consumer<XmlElement> action)
            throws IOException {
        try {
            SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.newSAXParser().parse(in, new XmlFile(rootName, recordNames, action));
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
        String name = qualifiedName.substring(qualifiedName.indexOf(':') + 1);
        if (open == null && !name.equals(rootName)) {
            throw FileProblem.FILE_UNSUPPORTED.refusal(
                    "The XML starts with " + Cells.shown(name) + ", not '" + rootName + "'.");
        }
        if (++depth > MAX_DEPTH) {
            throw FileProblem.FILE_DAMAGED.refusal("The XML is nested deeper than the limit of " + MAX_DEPTH + ".");
        }
        Map<String, String> attributes = new HashMap<>();
        for (int i = 0; i < given.getLength(); i++) {
            attributes.put(given.getQName(i), given.getValue(i));
        }
        open = new XmlElement(name, requireNonNull(locator).getLineNumber(), open, attributes);
    }

    @Override
    public void characters(char[] characters, int start, int length) {
        requireNonNull(open).content.append(characters, start, length);
    }

    @Override
    public void endElement(String uri, String localName, String qualifiedName) {
        XmlElement ended = requireNonNull(open);
        open = ended.parent;
        depth--;
        if (recordNames.contains(ended.name)) {
            action.accept(ended);
        } else if (open != null) {
            open.children.add(ended);
        }
    }
}
