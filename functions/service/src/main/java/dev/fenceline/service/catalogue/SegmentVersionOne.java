package dev.fenceline.service.catalogue;

import dev.fenceline.engine.FenceHistory;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.OnExpiry;
import dev.fenceline.engine.Shape;
import dev.fenceline.engine.TriggerOn;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.service.codec.Binary;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads a segment of format version 1. A rule that it lacked is off, whatever the fence's Feature says. */
final class SegmentVersionOne {
    private SegmentVersionOne() {}

    static List<FenceEntry> readEntries(DataInputStream in) throws IOException {
        List<FenceRules> ruleSets = readList(in, SegmentVersionOne::readRules);
        return readList(in, from -> readEntry(from, ruleSets));
    }

    private static FenceEntry readEntry(DataInputStream in, List<FenceRules> ruleSets) throws IOException {
        String id = in.readUTF();
        boolean active = in.readBoolean();
        String name = in.readUTF();
        var routing = new Routing(name.equals(id) ? id : name, readTexts(in));
        FenceRules rules = ruleSets.get(in.readInt());
        byte[] shape = Binary.readBytes(in);
        int vertexCount = in.readInt();
        long version = in.readLong();
        long shapeVersion = in.readLong();
        long createdAtMillis = in.readLong();
        long updatedAtMillis = in.readLong();
        return new FenceEntry(
                id,
                routing.name(),
                active,
                routing,
                rules,
                FenceHistory.NONE,
                shape.length == 0 ? null : Shape.fromBytes(shape),
                vertexCount,
                version,
                shapeVersion,
                createdAtMillis,
                updatedAtMillis,
                FenceDraft.NEVER,
                /* featureDigest= */ in.readLong(),
                /* featureBytes= */ in.readInt(),
                Revision.converted(updatedAtMillis));
    }

    private static FenceRules readRules(DataInputStream in) throws IOException {
        return FenceRules.DEFAULTS
                .withTriggerOn(TriggerOn.valueOf(in.readUTF()))
                .withMargins(in.readDouble(), in.readDouble())
                .withDebounceMillis(in.readLong())
                .withDwellMillis(in.readLong())
                .withDetectCross(in.readBoolean())
                .withOnExpiry(OnExpiry.valueOf(in.readUTF()))
                .withAssets(in.readBoolean() ? Set.copyOf(readTexts(in)) : null);
    }

    private static List<String> readTexts(DataInputStream in) throws IOException {
        return readList(in, from -> from.readUTF());
    }

    private static <T> List<T> readList(DataInputStream in, Binary.VersionOne<T> reader) throws IOException {
        List<T> values = new ArrayList<>();
        for (int left = Binary.readCount(in); left > 0; left--) {
            values.add(reader.read(in));
        }
        return List.copyOf(values);
    }
}
