package dev.fenceline.service.simulation;

import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.EventType;
import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceSet;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.Profile;
import dev.fenceline.engine.Step;
import dev.fenceline.engine.Timeline;
import dev.fenceline.engine.Visit;
import dev.fenceline.engine.index.FenceLookup;
import dev.fenceline.engine.rules.Hindsight;
import dev.fenceline.engine.state.Memberships;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.visits.VisitView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The edits of a run in plain lists, and the visits that one pass over a finished track gives with them. It shares the
 * engine's rules with the service, and nothing of how that keeps revisions, finds instants or corrects visits.
 */
final class PlainPast {
    /**
     * @param savedMillis the second in which it was saved
     * @param fence null for a deletion
     */
    record Save(long savedMillis, long instantMillis, Fence fence, boolean isActive, String consumer) implements Edit {}

    record Restore(long savedMillis, long toMillis) implements Edit {}

    sealed interface Edit {
        long savedMillis();
    }

    private final Map<String, List<Edit>> editsByFence = new TreeMap<>();
    private final Map<String, NavigableMap<Long, Set<String>>> tagsByAsset = new HashMap<>();

    void add(String fenceId, Edit edit) {
        editsByFence.computeIfAbsent(fenceId, id -> new ArrayList<>()).add(edit);
    }

    void retag(String assetId, long instantMillis, Set<String> tags) {
        tagsOf(assetId).put(instantMillis, tags);
    }

    Set<String> fenceIds() {
        return editsByFence.keySet();
    }

    boolean exists(String fenceId) {
        return newestFirst(fenceId).stream().findFirst().map(Save::fence).isPresent();
    }

    /** As "fence arrival departure began_by ended_by last_ping_at consumer". */
    List<String> visits(String assetId, List<Ping> track, long ttlMillis) {
        Judge judge = new Judge(ttlMillis).forThePast();
        Timeline timeline = timelineOf(assetId);
        List<String> visits = new ArrayList<>();
        AssetState state = AssetState.NEW;
        for (int i = 0; i < track.size(); i++) {
            Ping ping = track.get(i);
            if (Hindsight.isStray(judge, state, ping, track.subList(i + 1, track.size()))) {
                state = Hindsight.afterStray(state, ping);
                continue;
            }
            Step step = judge.ping(assetId, state, ping, timeline);
            step.transitions().stream()
                    .filter(each -> each.type() == EventType.EXIT)
                    .forEach(exit -> visits.add(describe(exit.visit())));
            state = step.state();
        }
        return visits;
    }

    private String describe(Visit visit) {
        VisitView view = VisitView.of(new AssetKey("", ""), visit, "", visit.lastPingMillis());
        return String.join(
                " ",
                view.fenceId(),
                view.arrival(),
                view.departure(),
                view.beganBy(),
                view.endedBy(),
                view.lastPingAt(),
                consumerAt(visit.fenceId(), visit.arrivalMillis()));
    }

    /** That of the last save by then. Where there was no such fence yet, that of the first save that reached back. */
    private String consumerAt(String fenceId, long timeMillis) {
        List<Save> saves = newestFirst(fenceId);
        return saves.stream()
                .filter(save -> save.savedMillis <= timeMillis)
                .findFirst()
                .filter(save -> save.fence != null)
                .or(() -> saves.stream()
                        .filter(save ->
                                save.isActive && save.savedMillis > timeMillis && save.instantMillis <= timeMillis)
                        .reduce((later, earlier) -> earlier))
                .orElseThrow()
                .consumer;
    }

    private Timeline timelineOf(String assetId) {
        NavigableSet<Long> instants = new TreeSet<>(tagsOf(assetId).keySet());
        fenceIds().forEach(id -> newestFirst(id).forEach(save -> instants.add(save.instantMillis)));
        Map<Long, FenceSet> fencesFrom = new HashMap<>();
        return new Timeline() {
            @Override
            public FenceLookup fencesAt(long timeMillis) {
                return fencesFrom
                        .computeIfAbsent(
                                instants.floor(timeMillis),
                                from -> FenceSet.of(fenceIds().stream()
                                        .flatMap(id -> fenceAt(id, from).stream())
                                        .toList()))
                        .index();
            }

            @Override
            public Profile profileAt(long timeMillis, Profile held) {
                return new Profile(tagsOf(assetId).floorEntry(timeMillis).getValue(), null, null);
            }

            @Override
            public long nextEditMillis(long afterMillis, long untilMillis, Ping place, Memberships memberships) {
                Long next = instants.higher(afterMillis);
                return next != null && next <= untilMillis ? next : NEVER;
            }
        };
    }

    private Optional<Fence> fenceAt(String fenceId, long timeMillis) {
        return newestFirst(fenceId).stream()
                .filter(save -> save.instantMillis <= timeMillis)
                .findFirst()
                .filter(Save::isActive)
                .map(Save::fence);
    }

    /** Without those that are void. */
    private List<Save> newestFirst(String fenceId) {
        List<Edit> edits = editsByFence.getOrDefault(fenceId, List.of());
        List<Save> saves = new ArrayList<>();
        long voidFromMillis = Long.MAX_VALUE;
        for (int i = edits.size() - 1; i >= 0; i--) {
            Edit edit = edits.get(i);
            if (edit.savedMillis() < voidFromMillis && edit instanceof Restore restore) {
                voidFromMillis = restore.toMillis;
            } else if (edit.savedMillis() < voidFromMillis) {
                saves.add((Save) edit);
            }
        }
        return saves;
    }

    private NavigableMap<Long, Set<String>> tagsOf(String assetId) {
        return tagsByAsset.computeIfAbsent(assetId, id -> new TreeMap<>(Map.of(Long.MIN_VALUE, Set.of())));
    }
}
