package dev.fenceline.service.catalogue;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.FenceHistory;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.Shape;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.Routing;
import dev.fenceline.service.codec.Binary;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The stored form of a segment's entries. Most fences share their rules and their revision, so each distinct one is stored, and then held
 * in memory, once. A part that has its usual value is left out, and is the one shared object when read.
 */
public final class SegmentCodec {
    private SegmentCodec() {}

    public static byte[] encode(List<FenceEntry> entries) {
        Map<FenceRules, Integer> ruleNumbers = new LinkedHashMap<>();
        entries.forEach(entry -> ruleNumbers.putIfAbsent(entry.rules(), ruleNumbers.size()));
        Map<Revision, Integer> revisionNumbers = new LinkedHashMap<>();
        entries.forEach(entry -> revisionNumbers.putIfAbsent(entry.revision(), revisionNumbers.size()));
        return Binary.encode(out -> {
            out.list(ruleNumbers.keySet(), FenceRulesFormat::writeRules);
            out.list(revisionNumbers.keySet(), (to, revision) -> revision.write(to));
            out.list(entries, (to, entry) -> {
                writeEntry(to, entry, requireNonNull(ruleNumbers.get(entry.rules())));
                to.count(requireNonNull(revisionNumbers.get(entry.revision())));
            });
        });
    }

    public static List<FenceEntry> decode(byte[] index) {
        return Binary.decode(
                "a segment of the fence catalogue", index, SegmentCodec::readEntries, SegmentVersionOne::readEntries);
    }

    private static List<FenceEntry> readEntries(Unpacker in) {
        List<FenceRules> ruleSets = in.list(new FenceRulesFormat()::readRules);
        List<Revision> revisions = in.version() == 2 ? List.of() : in.list(Revision::read);
        return in.list(from -> readEntry(from, ruleSets, revisions));
    }

    private static void writeEntry(Packer out, FenceEntry entry, int ruleNumber) {
        out.text(entry.id());
        writeName(out, entry.name(), entry.id());
        out.flag(entry.active());
        writeName(out, entry.routing().name(), entry.name());
        out.list(entry.routing().consumers(), Packer::text);
        out.optional(entry.routing().eventData(), Packer::text);
        out.count(ruleNumber);
        out.optional(
                entry.history().withInstants().equals(FenceHistory.NONE.withInstants()) ? null : entry.history(),
                FenceRulesFormat::writeHistory);
        out.optional(entry.shape(), (to, shape) -> to.block(shape.toBytes()));
        out.count(entry.vertexCount());
        out.count(entry.version());
        out.count(entry.shapeVersion());
        out.count(entry.createdAtMillis());
        out.count(entry.updatedAtMillis());
        out.optional(entry.deleteAtMillis() == FenceDraft.NEVER ? null : entry.deleteAtMillis(), Packer::signed);
        out.fixed(entry.featureDigest());
        out.count(entry.featureBytes());
    }

    private static FenceEntry readEntry(Unpacker in, List<FenceRules> ruleSets, List<Revision> revisions) {
        String id = in.text();
        String name = readName(in, id);
        boolean active = in.flag();
        var routing = new Routing(readName(in, name), in.list(Unpacker::text), in.optional(Unpacker::text));
        FenceRules rules = ruleSets.get(in.smallCount());
        FenceHistory history = in.flag() ? FenceRulesFormat.readHistory(in) : FenceHistory.NONE;
        Shape shape = in.optional(from -> Shape.fromBytes(from.block()));
        int vertexCount = in.smallCount();
        long version = in.count();
        long shapeVersion = in.count();
        long createdAtMillis = in.count();
        long updatedAtMillis = in.count();
        long deleteAtMillis = in.flag() ? in.signed() : FenceDraft.NEVER;
        long featureDigest = in.fixed();
        int featureBytes = in.smallCount();
        Revision revision = in.version() == 2 ? Revision.converted(updatedAtMillis) : revisions.get(in.smallCount());
        return new FenceEntry(
                id,
                name,
                active,
                routing,
                rules,
                revision.kind() == Revision.Kind.CONVERTED ? history : history.withInstants(),
                shape,
                vertexCount,
                version,
                shapeVersion,
                createdAtMillis,
                updatedAtMillis,
                shape == null ? FenceDraft.NEVER : deleteAtMillis,
                featureDigest,
                featureBytes,
                revision);
    }

    private static void writeName(Packer out, String name, String usual) {
        out.optional(name.equals(usual) ? null : name, Packer::text);
    }

    private static String readName(Unpacker in, String usual) {
        return in.flag() ? in.text() : usual;
    }
}
