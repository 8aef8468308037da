package dev.fenceline.formats.fencefile;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.crs.CoordinateSystem;
import dev.fenceline.formats.file.Archive;
import dev.fenceline.formats.file.FileLimits;
import dev.fenceline.formats.file.FileProblem;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.file.Layer;
import dev.fenceline.formats.file.Layers;
import dev.fenceline.formats.gis.GeoPackage;
import dev.fenceline.formats.gis.Shapefile;
import dev.fenceline.formats.table.Tables;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks the reader for a fence file's format, and offers what it holds as layers. */
final class FenceLayers {
    private final FenceCollector collector;

    FenceLayers(FenceCollector collector) {
        this.collector = collector;
    }

    List<Layer> in(InputFile file) throws IOException {
        return switch (file.format()) {
            case JSON -> List.of(new Layer(file.stem(), true, () -> new JsonFences(collector).read(file)));
            case XML -> List.of(new Layer(file.stem(), true, () -> KmlFences.read(file.bytes(), collector)));
            case SHAPEFILE ->
                List.of(new Layer(file.stem(), Shapefile.holdsAreas(file), () -> Shapefile.read(file, this::addShape)));
            case GEOPACKAGE -> inGeoPackage(GeoPackage.open(file));
            case CSV, WORKBOOK ->
                Tables.in(file, TableFences::score).stream()
                        .map(table -> new Layer(
                                table.name(),
                                TableFences.fits(table.header()),
                                () -> TableFences.read(table, collector)))
                        .toList();
            case ZIP -> inArchive(file);
            case NMEA, OWNTRACKS_RECORDER ->
                throw FileProblem.FILE_UNSUPPORTED.refusal(
                        "This is a log of positions. Give it as pings, not as fences.");
        };
    }

    private List<Layer> inGeoPackage(GeoPackage file) {
        return file.layers().stream()
                .map(layer -> new Layer(
                        layer.name(),
                        layer.mayHoldAreas(),
                        () -> file.read(
                                layer,
                                (number, feature, system) -> collector.add("feature " + number, feature, system))))
                .toList();
    }

    private List<Layer> inArchive(InputFile zip) throws IOException {
        Archive archive = zip.archive();
        List<Archive.Member> members = archive.firstOf("shp|gpkg", "kml", "geojson|json|csv|tsv");
        if (members.isEmpty()) {
            throw archive.holdsNo("Shapefile (.shp), GeoPackage, KML, GeoJSON or CSV");
        }
        return members.equals(archive.firstOf("kml")) ? inKmz(zip, members) : Layers.inMembers(members, this::in);
    }

    /** The main document is doc.kml, or else the first. */
    private List<Layer> inKmz(InputFile zip, List<Archive.Member> documents) {
        documents.forEach(document -> FileLimits.requireAtMost(
                FileLimits.KMZ_MEGABYTES,
                document.unpackedBytes(),
                "The KML in the archive",
                "Unzip it and give the KML itself."));
        Archive.Member main = documents.stream()
                .filter(document -> document.name().equals("doc.kml"))
                .findFirst()
                .orElse(documents.get(0));
        return List.of(new Layer(zip.stem(), true, () -> KmlFences.readLinked(zip, main, documents, collector)));
    }

    private void addShape(long number, ObjectNode feature, @Nullable CoordinateSystem system) {
        feature.set("properties", collector.rules().withWholeNames(feature.path("properties")));
        collector.add("shape " + number, feature, system);
    }
}
