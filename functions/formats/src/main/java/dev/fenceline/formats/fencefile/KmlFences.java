package dev.fenceline.formats.fencefile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.cell.Cells;
import dev.fenceline.formats.file.Archive;
import dev.fenceline.formats.file.FileNote;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.gis.GeoJson;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.xml.XmlElement;
import dev.fenceline.formats.xml.XmlFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Fences from the placemarks of KML or KMZ. Their extended data are the properties. */
final class KmlFences {

    private static final Pattern BETWEEN_POSITIONS = Pattern.compile("(?<![,\\s])\\s++(?!,)");

    private KmlFences() {}

    static void read(InputStream in, FenceCollector collector) throws IOException {
        read(in, collector, link -> false);
    }

    /** A KMZ's main document, and those in the archive that it links to, as GDAL keeps each layer in one. */
    static void readLinked(InputFile zip, Archive.Member main, List<Archive.Member> documents, FenceCollector collector)
            throws IOException {
        Map<String, Archive.Member> unread = new LinkedHashMap<>();
        documents.forEach(document -> unread.put(document.name(), document));
        Set<String> names = Set.copyOf(unread.keySet());
        Deque<String> links = new ArrayDeque<>(List.of(main.name()));
        while (!links.isEmpty()) {
            Archive.Member next = unread.remove(links.remove());
            if (next != null) {
                read(zip.member(next).bytes(), collector, link -> names.contains(link) && links.add(link));
            }
        }
        unread.keySet()
                .forEach(name ->
                        collector.skip(FileNote.LAYER_NOT_READ, Cells.shown(name), "the main KML does not link to it"));
    }

    /** @param follow takes a network link's target, and says whether it will be read */
    private static void read(InputStream in, FenceCollector collector, Predicate<String> follow) throws IOException {
        // The points of a track are records too, only so that they are not kept.
        XmlFile.read(
                in,
                List.of("kml"),
                Set.of("Placemark", "NetworkLink", "when", "coord", "angles", "SimpleArrayData"),
                element -> {
                    String place = "line " + element.line;
                    if (element.name.equals("Placemark")) {
                        GeoJson.requireFewVertices(element.descendants("coordinates")
                                .flatMap(each ->
                                        BETWEEN_POSITIONS.matcher(each.text()).results())
                                .count());
                        collector.add(
                                place,
                                GeoJson.feature(GeoJson.collection(geometries(element)), properties(element)),
                                null);
                    } else if (element.name.equals("NetworkLink")
                            && !follow.test(element.descendants("href")
                                    .map(XmlElement::text)
                                    .findFirst()
                                    .orElse(""))) {
                        collector.skip(
                                FileNote.LINK_NOT_FOLLOWED,
                                "the network link on " + place,
                                "links to other files are not followed");
                    }
                });
    }

    private static ObjectNode properties(XmlElement placemark) {
        ObjectNode properties = Json.MAPPER.createObjectNode();
        placemark.descendants("Data").forEach(data -> properties.put(data.attribute("name"), data.text("value")));
        placemark.descendants("SimpleData").forEach(data -> properties.put(data.attribute("name"), data.text()));
        if (!placemark.text("name").isEmpty()) {
            properties.put("name", placemark.text("name"));
        }
        return properties;
    }

    private static Stream<JsonNode> geometries(XmlElement holder) {
        return holder.children.stream().flatMap(child -> switch (child.name) {
            case "MultiGeometry" -> geometries(child);
            case "Point" -> Stream.of(GeoJson.geometry("Point", position(child.text("coordinates"), child)));
            case "LineString" -> Stream.of(GeoJson.geometry("LineString", positions(child)));
            case "LinearRing" -> Stream.of(polygon(Stream.of(child)));
            case "Polygon" ->
                Stream.of(polygon(Stream.concat(child.children("outerBoundaryIs"), child.children("innerBoundaryIs"))
                        .flatMap(boundary -> boundary.children("LinearRing"))));
            default -> Stream.empty();
        });
    }

    private static JsonNode polygon(Stream<XmlElement> rings) {
        return GeoJson.geometry("Polygon", GeoJson.list(rings.map(KmlFences::positions)));
    }

    private static ArrayNode positions(XmlElement line) {
        return GeoJson.list(
                BETWEEN_POSITIONS.splitAsStream(line.text("coordinates")).map(tuple -> position(tuple, line)));
    }

    private static ArrayNode position(String tuple, XmlElement element) {
        double[] numbers = Stream.of(tuple.split(",", 4))
                .mapToDouble(part -> Decimals.parse(part.strip()))
                .toArray();
        if (numbers.length < 2 || numbers.length > 3 || !Double.isFinite(numbers[0] + numbers[1])) {
            throw FileProblem.CELL_UNREADABLE.refusal(
                    "coordinates",
                    "The " + element.name + " on line " + element.line + " has the coordinates " + Cells.shown(tuple)
                            + ", not longitude,latitude with decimal points.");
        }
        return GeoJson.position(numbers[0], numbers[1]);
    }
}
