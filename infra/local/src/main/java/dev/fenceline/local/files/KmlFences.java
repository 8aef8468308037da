package dev.fenceline.local.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Decimals;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Fences from the placemarks of KML or KMZ. Their extended data are the properties. */
final class KmlFences {
    static final int MAX_UNZIPPED_MEGABYTES = 64;

    private static final Pattern BETWEEN_POSITIONS = Pattern.compile("(?<![,\\s])\\s++(?!,)");

    private KmlFences() {}

    static void read(InputStream in, FenceCollector collector) throws IOException {
        XmlFile.read(in, "kml", Set.of("Placemark", "NetworkLink"), element -> {
            String place = "line " + element.line;
            if (element.name.equals("Placemark")) {
                collector.add(place, GeoJson.feature(GeoJson.collection(geometries(element)), properties(element)));
            } else {
                collector.skip("the network link on " + place, "links to other files are not followed");
            }
        });
    }

    static void readZipped(Path path, FenceCollector collector) throws IOException {
        // Latin-1 can decode any entry's name, and only the extension matters.
        try (var zip = new ZipFile(path.toFile(), StandardCharsets.ISO_8859_1)) {
            List<? extends ZipEntry> documents = zip.stream()
                    .filter(entry -> entry.getName().toLowerCase(Locale.ROOT).endsWith(".kml"))
                    .filter(entry -> !entry.getName().startsWith("__MACOSX/"))
                    .sorted(Comparator.comparing(entry -> !entry.getName().equals("doc.kml")))
                    .toList();
            if (documents.isEmpty()) {
                throw Problem.invalid(
                        null,
                        "The archive holds no KML. Export a workbook as CSV, and a shapefile or GeoPackage as GeoJSON.");
            }
            requireWithinLimit(documents.get(0).getSize());
            // The stated size may be false, so the bytes are counted too.
            read(
                    new BufferedInputStream(
                            new CountingStream(zip.getInputStream(documents.get(0)), KmlFences::requireWithinLimit)),
                    collector);
            documents.stream()
                    .skip(1)
                    .forEach(entry -> collector.skip(Cells.shown(entry.getName()), "only the main KML is read"));
        } catch (ZipException | IllegalArgumentException e) {
            throw Problem.invalid(null, "The archive is damaged: " + e.getMessage());
        }
    }

    private static void requireWithinLimit(long bytes) {
        if (bytes > MAX_UNZIPPED_MEGABYTES * 1024L * 1024) {
            throw Problem.tooLarge(
                    null,
                    "The KML in the archive is larger than the limit of " + MAX_UNZIPPED_MEGABYTES
                            + " MB. If you trust it, unzip it and give the KML itself.");
        }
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
            throw Problem.invalid(
                    "coordinates",
                    "The " + element.name + " on line " + element.line + " has the coordinates " + Cells.shown(tuple)
                            + ", not longitude,latitude with decimal points.");
        }
        return GeoJson.position(numbers[0], numbers[1]);
    }
}
