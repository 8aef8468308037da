package dev.fenceline.service.codec;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.FenceRules;
import dev.fenceline.engine.OnExpiry;
import dev.fenceline.engine.Schedule;
import dev.fenceline.engine.Shape;
import dev.fenceline.engine.TriggerOn;
import dev.fenceline.engine.state.Packer;
import dev.fenceline.engine.state.Unpacker;
import dev.fenceline.formats.fence.Routing;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The stored form of a segment's entries. */
public final class SegmentCodec {

    private SegmentCodec() {}

    public static byte[] encode(List<FenceEntry> entries) {
        // Most fences share their rules, so each distinct set is stored, and later held in memory, once.
        Map<FenceRules, Integer> ruleNumbers = new LinkedHashMap<>();
        entries.forEach(entry -> ruleNumbers.putIfAbsent(entry.rules(), ruleNumbers.size()));
        return Binary.encode(out -> {
            out.list(ruleNumbers.keySet(), SegmentCodec::writeRules);
            out.list(entries, (to, entry) -> {
                to.text(entry.id());
                to.flag(entry.active());
                to.text(entry.routing().name());
                to.list(entry.routing().consumers(), Packer::text);
                to.count(requireNonNull(ruleNumbers.get(entry.rules())));
                to.optional(entry.shape(), (into, shape) -> into.block(shape.toBytes()));
                to.count(entry.vertexCount());
                to.count(entry.version());
                to.count(entry.shapeVersion());
                to.count(entry.createdAtMillis());
                to.count(entry.updatedAtMillis());
                to.fixed(entry.featureDigest());
                to.count(entry.featureBytes());
            });
        });
    }

    private static List<FenceEntry> readEntries(Unpacker in) {
        List<FenceRules> ruleSets = in.list(SegmentCodec::readRules);
        return in.list(from -> {
            String id = from.text();
            boolean active = from.flag();
            String name = from.text();
            return new FenceEntry(
                    id,
                    active,
                    new Routing(name.equals(id) ? id : name, from.list(Unpacker::text)),
                    ruleSets.get(from.smallCount()),
                    from.optional(each -> Shape.fromBytes(each.block())),
                    from.smallCount(),
                    from.count(),
                    from.count(),
                    from.count(),
                    from.count(),
                    from.fixed(),
                    from.smallCount());
        });
    }

    public static List<FenceEntry> decode(byte[] index) {
        return Binary.decode("a segment of the fence catalogue", index, SegmentCodec::readEntries, in -> {
            List<FenceRules> ruleSets = new ArrayList<>();
            for (int left = Binary.readCount(in); left > 0; left--) {
                ruleSets.add(readVersionOneRules(in));
            }
            List<FenceEntry> entries = new ArrayList<>();
            for (int left = Binary.readCount(in); left > 0; left--) {
                String id = in.readUTF();
                boolean active = in.readBoolean();
                String name = in.readUTF();
                var routing = new Routing(name.equals(id) ? id : name, readTexts(in));
                FenceRules rules = ruleSets.get(in.readInt());
                byte[] shape = Binary.readBytes(in);
                entries.add(new FenceEntry(
                        id,
                        active,
                        routing,
                        rules,
                        shape.length == 0 ? null : Shape.fromBytes(shape),
                        in.readInt(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readInt()));
            }
            return entries;
        });
    }

    private static void writeRules(Packer out, FenceRules rules) {
        out.text(rules.triggerOn().name());
        out.number(rules.enterMarginMeters());
        out.number(rules.exitMarginMeters());
        out.count(rules.debounceMillis());
        out.count(rules.dwellMillis());
        out.flag(rules.detectCross());
        out.text(rules.onExpiry().name());
        out.optional(rules.assets(), Packer::texts);
    }

    private static FenceRules readRules(Unpacker in) {
        return new FenceRules(
                TriggerOn.valueOf(in.text()),
                in.number(),
                in.number(),
                in.count(),
                in.count(),
                in.flag(),
                OnExpiry.valueOf(in.text()),
                in.optional(Unpacker::texts),
                null,
                Schedule.ALWAYS,
                0,
                false);
    }

    private static FenceRules readVersionOneRules(DataInputStream in) throws IOException {
        return new FenceRules(
                TriggerOn.valueOf(in.readUTF()),
                in.readDouble(),
                in.readDouble(),
                in.readLong(),
                in.readLong(),
                in.readBoolean(),
                OnExpiry.valueOf(in.readUTF()),
                in.readBoolean() ? Set.copyOf(readTexts(in)) : null,
                null,
                Schedule.ALWAYS,
                0,
                false);
    }

    private static List<String> readTexts(DataInputStream in) throws IOException {
        String[] texts = new String[Binary.readCount(in)];
        for (int i = 0; i < texts.length; i++) {
            texts[i] = in.readUTF();
        }
        return List.of(texts);
    }
}
