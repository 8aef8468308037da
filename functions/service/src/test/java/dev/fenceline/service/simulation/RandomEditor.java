package dev.fenceline.service.simulation;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.engine.Fence;
import dev.fenceline.engine.FenceHistory;
import dev.fenceline.engine.Ping;
import dev.fenceline.service.testing.RandomTrip;
import dev.fenceline.service.testing.Samples;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Someone who edits, deletes, backdates and restores fences and retags assets, and notes each step for the model. */
final class RandomEditor {
    final PlainPast past = new PlainPast();

    private final Random script;
    private final RandomTrip trip;
    private final Deployment deployment;
    private final Sabotage sabotage;
    private long lastEditMillis;

    RandomEditor(Random script, RandomTrip trip, Deployment deployment, Sabotage sabotage) {
        this.script = script;
        this.trip = trip;
        this.deployment = deployment;
        this.sabotage = sabotage;
    }

    void drawFences() {
        IntStream.range(0, 4).forEach(i -> save("f" + i, null));
    }

    /** The assets must be live, and their pings from before this second, so that it is each edit's instant. */
    void edit(List<String> assets) {
        // Of two edits in one second, the later holds a millisecond on if a tick came between, which the model cannot
        // know.
        if (secondMillis() == lastEditMillis) {
            return;
        }
        lastEditMillis = secondMillis();

        String fenceId = "f" + script.nextInt(5);
        Long fromMillis = script.nextInt(3) == 0 ? earlierSecondMillis() : null;
        int kind = script.nextInt(10);
        if (kind < 2) {
            retag(assets.get(script.nextInt(assets.size())));
        } else if (kind < 4) {
            restore(script.nextBoolean() && past.fenceIds().contains(fenceId) ? fenceId : null);
        } else if (kind < 6 && past.exists(fenceId)) {
            // It is 404 if an attempt that failed had deleted it.
            assertThat(deployment
                            .request("DELETE", target(fenceId, fromMillis), "")
                            .status())
                    .isIn(204, 404);
            note(fenceId, fromMillis, null, null);
        } else {
            save(fenceId, fromMillis);
        }
    }

    private void save(String fenceId, Long fromMillis) {
        String consumer = RandomTrip.pick(script, "acme", "acme", "bolt");
        String scope = RandomTrip.pick(
                script,
                "",
                "",
                "",
                "",
                "'asset_tags':['cold'],",
                "'asset_tags':['cold'],",
                "'assets':['a'],",
                "'active':false,");
        String feature = Samples.fence(
                fenceId, script.nextInt(3), scope + "'consumers':['" + consumer + "']," + trip.randomRules(script));
        assertThat(deployment
                        .request("PUT", target(fenceId, fromMillis), feature)
                        .status())
                .isEqualTo(200);
        note(fenceId, fromMillis, feature, consumer);
    }

    private void note(String fenceId, Long fromMillis, String feature, String consumer) {
        Fence fence = feature == null ? null : RandomTrip.fence(feature);
        boolean isActive = fence != null && !feature.contains("'active':false");
        past.add(
                fenceId,
                new PlainPast.Save(
                        secondMillis(),
                        requireNonNullElse(fromMillis, secondMillis()),
                        fence == null
                                ? null
                                : new Fence(fenceId, fence.shape(), fence.rules(), 0, FenceHistory.NONE.withInstants()),
                        isActive,
                        consumer));
    }

    private void restore(String fenceId) {
        long toMillis = earlierSecondMillis();
        String body = "{'to':" + toMillis + (fenceId == null ? "" : ",'id':'" + fenceId + "'") + "}";
        assertThat(deployment.request("POST", "/fences/restore", body).status()).isEqualTo(200);
        (fenceId == null ? past.fenceIds() : Set.of(fenceId))
                .forEach(id -> past.add(id, new PlainPast.Restore(secondMillis(), toMillis)));
    }

    private void retag(String assetId) {
        String tag = RandomTrip.pick(script, "cold", "cold", "dry");
        assertThat(deployment
                        .request("PATCH", "/assets/" + assetId, "{'tags':['" + tag + "']}")
                        .status())
                .isEqualTo(200);
        past.retag(assetId, secondMillis(), Set.of(tag));
    }

    private String target(String fenceId, Long fromMillis) {
        Long sentMillis = sabotage == Sabotage.TODAYS_FENCES
                ? Long.valueOf(trip.pings().get(0).timeMillis() - 60_000)
                : fromMillis;
        return "/fences/" + fenceId + (sentMillis == null ? "" : "?effective_from=" + sentMillis);
    }

    /** Often the time of a ping, and now and then one before the first. */
    private long earlierSecondMillis() {
        List<Ping> earlier = trip.pings().stream()
                .filter(ping -> ping.timeMillis() <= secondMillis())
                .toList();
        return earlier.get(script.nextInt(earlier.size())).timeMillis()
                - 1000L * RandomTrip.pick(script, 0, 0, 1, 15, 200);
    }

    private long secondMillis() {
        return deployment.nowMillis() / 1000 * 1000;
    }
}
