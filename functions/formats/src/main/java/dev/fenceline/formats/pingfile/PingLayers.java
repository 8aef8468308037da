package dev.fenceline.formats.pingfile;

import dev.fenceline.formats.file.Archive;
import dev.fenceline.formats.file.InputFile;
import dev.fenceline.formats.file.Layer;
import dev.fenceline.formats.file.Layers;
import dev.fenceline.formats.gis.GeoPackage;
import dev.fenceline.formats.gis.Shapefile;
import dev.fenceline.formats.table.Tables;
import java.io.IOException;
import java.util.List;

/** Picks the reader for a ping file's format, and offers what it holds as layers. */
final class PingLayers {
    private final PingCollector collector;

    PingLayers(PingCollector collector) {
        this.collector = collector;
    }

    List<Layer> in(InputFile file) throws IOException {
        String stem = file.stem();
        var objects = new ObjectPings(collector, stem);
        return switch (file.format()) {
            case CSV, WORKBOOK ->
                Tables.in(file, header -> PingColumns.score(header, collector.options())).stream()
                        .map(table -> new Layer(
                                table.name(),
                                TablePings.fits(table, collector.options()),
                                () -> TablePings.read(table, collector)))
                        .toList();
            case JSON ->
                List.of(new Layer(
                        stem,
                        true,
                        file.startsWith(TimelinePings.START)
                                ? () -> new TimelinePings(collector, stem).read(file)
                                : () -> new JsonPings(collector, objects).read(file)));
            case OWNTRACKS_RECORDER ->
                List.of(new Layer(stem, true, () -> new JsonPings(collector, objects).readRecorder(file)));
            case XML -> List.of(new Layer(stem, true, () -> new XmlPings(collector, stem).read(file)));
            case NMEA -> List.of(new Layer(stem, true, () -> new NmeaPings(collector, stem).read(file)));
            case SHAPEFILE ->
                List.of(new Layer(stem, !Shapefile.holdsAreas(file), () -> Shapefile.read(file, objects::addFeature)));
            case GEOPACKAGE -> inGeoPackage(GeoPackage.open(file), objects);
            case ZIP -> inArchive(file);
        };
    }

    private static List<Layer> inGeoPackage(GeoPackage file, ObjectPings objects) {
        return file.layers().stream()
                .map(layer -> new Layer(
                        layer.name(),
                        layer.geometryType().equalsIgnoreCase("POINT"),
                        () -> file.read(layer, objects::addFeature)))
                .toList();
    }

    private List<Layer> inArchive(InputFile zip) throws IOException {
        Archive archive = zip.archive();
        List<Archive.Member> takeout = archive.members("(.*/)?Records\\.json");
        List<Archive.Member> members = takeout.isEmpty()
                ? archive.firstOf("gpx|kml|nmea|rec|shp|gpkg|csv|tsv", "geojson|json|jsonl|ndjson", "txt|log")
                : takeout;
        if (members.isEmpty()) {
            throw archive.holdsNo("CSV, JSON, GPX, KML, NMEA or other file of pings");
        }
        return Layers.inMembers(members, this::in);
    }
}
