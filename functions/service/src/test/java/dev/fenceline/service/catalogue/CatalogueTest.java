package dev.fenceline.service.catalogue;

import static dev.fenceline.service.testing.Samples.collection;
import static dev.fenceline.service.testing.Samples.fence;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.service.codec.StoredJson;
import dev.fenceline.service.keys.Authenticator;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.port.UnreadableDataException;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CatalogueTest {
    private static final String OWNER = Authenticator.DEFAULT_OWNER;

    /** Warm, lagging and cold readers all see what a plain map would hold, through merges and forgotten tombstones. */
    @Property(seed = "1", tries = 12)
    void everyReaderSeesEveryEdit(@ForAll long seed) {
        var random = new Random(seed);
        var test = new TestService();
        var lagging = coldReader(test);
        Map<String, String> names = new TreeMap<>();
        for (int edit = 0; edit < 80; edit++) {
            test.memory.clock.advance(Duration.ofDays(random.nextInt(8)));
            if (random.nextBoolean()) {
                test.service.sweeper().sweep(Duration.ofMinutes(1));
            }
            String id = "f" + random.nextInt(40);
            if (names.containsKey(id) && random.nextBoolean()) {
                test.admin.ok("DELETE", "/fences/" + id, "");
                names.remove(id);
            } else {
                String name = "edit " + edit;
                List<String> ids = random.ints(0, 40)
                        .distinct()
                        .limit(random.nextInt(10) == 0 ? 30 : 1)
                        .mapToObj(i -> "f" + i)
                        .toList();
                test.admin.ok(
                        "POST",
                        "/fences",
                        collection(ids.stream().map(each -> fence(each, 0, "'name':'" + name + "'"))));
                ids.forEach(each -> names.put(each, name));
            }
            assertThat(namesIn(coldReader(test))).isEqualTo(names);
            if (random.nextInt(15) == 0) {
                assertThat(namesIn(lagging)).isEqualTo(names);
            }
        }
        assertThat(test.admin.column("/fences", "id")).containsExactlyElementsOf(names.keySet());
    }

    @Test
    void manySmallEditsLeaveFewSegments() {
        var test = new TestService();
        IntStream.range(0, 500).forEach(i -> test.admin.ok("POST", "/fences", fence("f" + i, 0, "")));

        assertThat(test.memory.blobs.list("fences/")).hasSizeLessThan(10);
        assertThat(namesIn(coldReader(test))).hasSize(500);
    }

    @Test
    void aDeletedFenceLeavesTheCatalogueAndItsRevisionsNumberOn() {
        var test = new TestService();
        test.admin.ok("POST", "/fences", fence("gone", 0, ""));
        test.admin.ok("DELETE", "/fences/gone", "");
        test.memory.clock.advance(Duration.ofDays(40));
        test.admin.ok("POST", "/fences", fence("other", 0, ""));

        assertThat(coldReader(test)
                        .<List<String>>read(
                                OWNER,
                                catalogue ->
                                        catalogue.contents().all().map(Slot::id).toList()))
                .containsExactly("other");
        test.admin.ok("POST", "/fences", fence("gone", 0, ""));
        assertThat(test.admin.column("/fences/gone/revisions", "revision")).containsExactly("3", "2", "1");
    }

    @Test
    void aWarmReaderLoadsOnlyWhatChanged() {
        var test = new TestService();
        test.admin.ok("POST", "/fences", collection(IntStream.range(0, 500).mapToObj(i -> fence("f" + i, 0, ""))));
        var reader = coldReader(test);
        Supplier<Long> bytesToRefresh = () -> {
            long before = test.memory.blobs.bytesRead();
            return reader.read(OWNER, catalogue -> test.memory.blobs.bytesRead()) - before;
        };

        long whole = bytesToRefresh.get();
        assertThat(bytesToRefresh.get()).isZero();
        test.admin.ok("PATCH", "/fences/f7", "{'name':'Seven'}");
        assertThat(bytesToRefresh.get()).isBetween(1L, whole / 100);
    }

    @Test
    void aMissingSegmentIsAnErrorNotAnEmptyCatalogue() {
        var test = new TestService();
        test.admin.ok("POST", "/fences", fence("yard", 0, ""));
        test.memory.blobs.list("fences/").forEach(test.memory.blobs::delete);

        assertThatThrownBy(() -> namesIn(coldReader(test))).isInstanceOf(UnreadableDataException.class);
    }

    @Test
    void aReaderFollowsARestoredBackup() {
        var test = new TestService();
        test.admin.ok("POST", "/fences", fence("yard", 0, "'name':'Old'"));
        Row head = test.memory
                .rows
                .get(new RowKey(Table.CATALOGUES, OWNER, "head"))
                .orElseThrow();
        String segment = test.memory.blobs.list("fences/").get(0);
        byte[] content = test.memory.blobs.get(segment).orElseThrow();
        test.admin.ok(
                "POST", "/fences", collection(Stream.of(fence("yard", 0, "'name':'New'"), fence("extra", 1, ""))));
        var reader = coldReader(test);
        assertThat(namesIn(reader)).hasSize(2);

        test.memory.blobs.put(segment, content);
        test.memory.rows.write(RowWrite.put(head));

        assertThat(namesIn(reader)).isEqualTo(Map.of("yard", "Old"));
    }

    /** The names by id, after checking that each entry and its stored Feature agree. */
    private static Map<String, String> namesIn(Catalogues catalogues) {
        Map<String, String> names = new TreeMap<>();
        for (FenceFinder.Found found : new FenceFinder(catalogues)
                .find(OWNER, FenceSearch.ALL, new Paging(1000, null))
                .items()) {
            FenceEntry entry = found.fence().entry();
            JsonNode feature = StoredJson.read(found.fence().feature(), JsonNode.class);
            assertThat(feature.at("/properties/name").asText(entry.id()))
                    .isEqualTo(entry.routing().name());
            names.put(entry.id(), entry.name());
        }
        Totals totals = catalogues.read(OWNER, catalogue -> catalogue.contents().totals());
        assertThat(totals.fences()).isEqualTo(names.size());
        return names;
    }

    private static Catalogues coldReader(TestService test) {
        return new Catalogues(test.memory.rows, test.memory.blobs);
    }
}
