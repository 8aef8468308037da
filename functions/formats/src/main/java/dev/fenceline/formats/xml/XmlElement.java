package dev.fenceline.formats.xml;

import dev.fenceline.formats.cell.Cells;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An element that knows its line. Names have no namespace, since GPX and KML each have had several. */
public final class XmlElement {
    public final String name;
    public final long line;
    public final @Nullable XmlElement parent;
    public final List<XmlElement> children = new ArrayList<>();
    final StringBuilder content = new StringBuilder();
    private final Map<String, String> attributes;

    XmlElement(String name, long line, @Nullable XmlElement parent, Map<String, String> attributes) {
        this.name = name;
        this.line = line;
        this.parent = parent;
        this.attributes = attributes;
    }

    /** Trimmed; empty if absent. */
    public String attribute(String attributeName) {
        return Cells.trim(attributes.getOrDefault(attributeName, ""));
    }

    /** As {@link #attribute}, under any prefix. */
    public String prefixedAttribute(String localName) {
        return attributes.keySet().stream()
                .filter(key -> key.endsWith(":" + localName))
                .findFirst()
                .map(this::attribute)
                .orElse("");
    }

    public String untrimmedText() {
        return content.toString();
    }

    public String text() {
        return Cells.trim(content.toString());
    }

    /** The text of the first child of this name; empty if there is none. */
    public String text(String childName) {
        return children(childName).findFirst().map(XmlElement::text).orElse("");
    }

    public Stream<XmlElement> children(String childName) {
        return children.stream().filter(child -> child.name.equals(childName));
    }

    public Stream<XmlElement> descendants(String wanted) {
        return children.stream()
                .flatMap(child -> child.name.equals(wanted) ? Stream.of(child) : child.descendants(wanted));
    }
}
