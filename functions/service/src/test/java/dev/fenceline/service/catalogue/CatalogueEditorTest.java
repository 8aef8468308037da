package dev.fenceline.service.catalogue;

import static dev.fenceline.service.testing.Samples.fence;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceHistory;
import dev.fenceline.engine.FenceRules;
import dev.fenceline.formats.fence.FenceDraft;
import dev.fenceline.formats.fence.FenceReader;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.Interposed;
import dev.fenceline.service.testing.MemoryBackend;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CatalogueEditorTest {
    private static final String OWNER = "owner";

    private final MemoryBackend memory = new MemoryBackend();
    private final FenceReader reader = new FenceReader(FenceRules.DEFAULTS);
    private Consumer<String> beforeCall = method -> {};
    private final Catalogues catalogues = new Catalogues(
            memory.rows, Interposed.port(BlobStore.class, memory.blobs, method -> beforeCall.accept(method)));
    private final Publisher publisher = publisherOf(catalogues);
    private final CatalogueEditor editor = new CatalogueEditor(catalogues, publisher, memory.clock, true);

    @Test
    void tellsWhatEachDraftDidAndAPreviewTellsTheSame() {
        editor.save(OWNER, List.of(draft("same", ""), draft("edited", ""), draft("gone", "")), EditTerms.NONE);
        editor.delete(OWNER, "gone", EditTerms.NONE);
        List<FenceDraft> drafts = List.of(draft("same", ""), draft("edited", "'a':1"), draft("gone", ""));
        List<Saved.Outcome> outcomes = List.of(Saved.Outcome.UNCHANGED, Saved.Outcome.REPLACED, Saved.Outcome.CREATED);

        assertThat(editor.preview(OWNER, drafts, EditTerms.NONE))
                .map(Saved::outcome)
                .isEqualTo(outcomes);
        assertThat(editor.save(OWNER, drafts, EditTerms.NONE))
                .map(Saved::outcome)
                .isEqualTo(outcomes);
        assertThat(editor.save(OWNER, drafts, EditTerms.NONE))
                .map(Saved::outcome)
                .containsOnly(Saved.Outcome.UNCHANGED);
    }

    @Test
    void everyPartOfAnEntryIsReadAsItWasWritten() {
        String rules = "'consumers':['ops'],'asset_tags':['cold'],'active_from':'1960-01-01T00:00:00Z',"
                + "'speed_limit_kph':12.5,'expect_visit':true,'delete_at':2e9,'event_data':{'é':'🚚'},'active_hours':"
                + "{'timezone':'Asia/Kathmandu','windows':[{'days':['sun','wed'],'from':'22:15','to':'06:00'}]}";
        for (String properties : List.of(
                "",
                rules + ",'assets':['a'],'name':'Job'",
                rules + ",'assets':['a','b']",
                "'active':false,'name':'Paused'")) {
            FenceEntry saved = editor.save(OWNER, List.of(draft("job", properties)), EditTerms.NONE)
                    .get(0)
                    .stored()
                    .entry();

            assertThat(new FenceFinder(coldReader()).get(OWNER, "job").entry()).isEqualTo(saved);
        }
    }

    @Test
    void remembersSinceWhenEachPartOfTheRulesHolds() {
        long createdAtMillis = memory.clock.nowMillis();
        editor.save(OWNER, List.of(draft("job", "'assets':['a'],'active_until':2e9")), EditTerms.NONE);
        memory.clock.advance(Duration.ofMinutes(1));
        long addedAtMillis = memory.clock.nowMillis();
        patch("job", "{'assets':['a','b']}");
        memory.clock.advance(Duration.ofMinutes(1));
        patch("job", "{'name':'Job'}");

        Fence fence = coldReader().read(OWNER, catalogue -> catalogue.fence("job"));
        assertThat(fence.history().scheduleSetAtMillis()).isEqualTo(createdAtMillis);
        assertThat(fence.history().appliesSince(fence.rules(), "a", Set.of())).isEqualTo(FenceHistory.Edit.NONE);
        assertThat(fence.history().appliesSince(fence.rules(), "b", Set.of()))
                .isEqualTo(new FenceHistory.Edit(2, addedAtMillis));

        patch("job", "{'active':false}");
        patch("job", "{'active':true}");
        Fence revived = coldReader().read(OWNER, catalogue -> catalogue.fence("job"));
        assertThat(revived.history().scheduleSetAtMillis()).isEqualTo(memory.clock.nowMillis());
    }

    /** The evaluator keeps the very shape that it had, and so all that it has worked out about it. */
    @Test
    void renamingALargeFenceNeitherChecksNorReplacesItsShape() {
        String ring = IntStream.range(0, 20_000)
                .mapToObj(i ->
                        "[" + (10 + Math.cos(i * Math.PI / 10_000)) + "," + (50 + Math.sin(i * Math.PI / 10_000)) + "]")
                .collect(Collectors.joining(","));
        editor.save(
                OWNER,
                List.of(reader.readAs("big", json("{'type':'Polygon','coordinates':[[" + ring + "]]}"))),
                EditTerms.NONE);
        Catalogues evaluators = coldReader();
        Fence edited = catalogues.read(OWNER, catalogue -> catalogue.fence("big"));
        Fence judged = evaluators.read(OWNER, catalogue -> catalogue.fence("big"));

        Saved renamed = patch("big", "{'name':'Big'}");

        assertThat(renamed.draft().shape()).isSameAs(edited.shape());
        assertThat(renamed.stored().entry().vertexCount()).isEqualTo(20_000);
        Fence judgedNow = evaluators.read(OWNER, catalogue -> catalogue.fence("big"));
        assertThat(judgedNow).isEqualTo(judged);
        assertThat(judgedNow.shape()).isSameAs(judged.shape());
    }

    @Test
    void noCheckOrFeatureIsHandledUnderTheEvaluatorsLock() {
        editor.save(OWNER, List.of(draft("yard", ""), draft("other", "")), EditTerms.NONE);
        Catalogue locked = catalogues.read(OWNER, catalogue -> catalogue);
        List<String> steps = new ArrayList<>();
        beforeCall = step -> steps.add(Thread.holdsLock(locked) ? "locked " + step : step);

        new FenceFinder(catalogues).find(OWNER, FenceSearch.ALL, new Paging(10, null));
        editor.patch(
                OWNER,
                "yard",
                stored -> {
                    beforeCall.accept("check");
                    return draft("yard", "'name':'Yard'");
                },
                EditTerms.NONE);

        assertThat(steps).containsOnly("getPart", "check", "put", "delete");
    }

    @Test
    void aPatchThatAnotherProcessOvertakesIsAppliedAgain() {
        editor.save(OWNER, List.of(draft("yard", "")), EditTerms.NONE);
        Catalogues others = coldReader();
        var rival = new CatalogueEditor(others, publisherOf(others), memory.clock, true);
        once("put", () -> rival.save(OWNER, List.of(draft("yard", "'theirs':1")), EditTerms.NONE));

        Saved saved = patch("yard", "{'mine':2}");

        assertThat(new String(saved.feature(), UTF_8)).contains("theirs", "mine");
        assertThat(memory.blobs.list("fences/")).hasSize(1);
    }

    @Test
    void collectingSegmentsDuringAnEditLosesNothing() {
        editor.save(OWNER, List.of(draft("first", "")), EditTerms.NONE);
        var racing = new Catalogues(
                Interposed.port(RowStore.class, memory.rows, method -> beforeCall.accept(method)), memory.blobs);
        once(
                "write",
                () -> assertThat(publisher.collectSegments(OWNER, memory.clock.nowMillis()))
                        .isTrue());

        new CatalogueEditor(racing, publisherOf(racing), memory.clock, true)
                .save(OWNER, List.of(draft("second", "")), EditTerms.NONE);

        assertThat(catalogues.version(OWNER)).as("two edits and a collection").isEqualTo(3);
        assertThat(new FenceFinder(coldReader())
                        .find(OWNER, FenceSearch.ALL, new Paging(10, null))
                        .items())
                .map(FenceFinder.Found::position)
                .containsExactly("first", "second");
    }

    @Test
    void aDueDeletionSparesAFenceThatWasSavedMeanwhile() {
        FenceEntry due = editor.save(OWNER, List.of(draft("job", "'delete_at':1e9")), EditTerms.NONE)
                .get(0)
                .stored()
                .entry();
        patch("job", "{'delete_at':null}");

        editor.tryToDeleteDue(OWNER, List.of(due));

        assertThat(catalogues.<Boolean>read(OWNER, catalogue -> catalogue.has("job")))
                .isTrue();
    }

    private void once(String method, Runnable action) {
        beforeCall = called -> {
            if (called.equals(method)) {
                beforeCall = later -> {};
                action.run();
            }
        };
    }

    private Saved patch(String id, String patch) {
        return editor.patch(OWNER, id, stored -> reader.readPatched(id, stored, json(patch)), EditTerms.NONE)
                .get(0);
    }

    private Publisher publisherOf(Catalogues source) {
        return new Publisher(
                source, new Agenda(memory.rows, memory.telemetry), memory.telemetry, Settings.DEFAULTS, 1000);
    }

    private Catalogues coldReader() {
        return new Catalogues(memory.rows, memory.blobs);
    }

    private FenceDraft draft(String id, String properties) {
        return reader.readAs(id, json(fence(id, 0, properties)));
    }

    private static ObjectNode json(String singleQuoted) {
        return Json.parseObject(singleQuoted.replace('\'', '"').getBytes(UTF_8));
    }
}
