package dev.fenceline.service.subscriptions;

import dev.fenceline.engine.EventType;
import dev.fenceline.service.history.StoredEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which events go where.
 *
 * @param state a paused subscription's deliveries fail, ready for replay
 * @param revision rises with each edit
 * @param urlRevision the revision that gave it its URL, or 0 if that was before format version 3
 * @param releases how often its waiting deliveries have been made due
 */
public record Subscription(
        String id,
        @Nullable String name,
        Target target,
        Secrets secrets,
        Selectors selectors,
        State state,
        long revision,
        long urlRevision,
        int releases,
        long createdAtMillis,
        long updatedAtMillis) {
    /** Stored by position, so add new ones at the end. */
    public enum Format {
        JSON,
        SLACK,
        TEAMS;

        public boolean isChat() {
            return this != JSON;
        }
    }

    public enum State {
        ACTIVE,
        PAUSED,
        /** Paused, because its subscriber answered 410. */
        GONE
    }

    /** Where requests go, and how they look. The URL and the headers' values may be credentials. */
    public record Target(String url, Format format, Map<String, String> headers) {
        @Override
        public String toString() {
            return format + " target";
        }
    }

    /** Still signs, beside the current secret, until its time is up. */
    public record FormerSecret(String secret, long untilMillis) {}

    /** @param former newest first */
    public record Secrets(String current, List<FormerSecret> former) {
        /** The current secret first. */
        public List<String> at(long nowMillis) {
            List<String> signing = new ArrayList<>(List.of(current));
            for (FormerSecret each : former) {
                if (nowMillis < each.untilMillis) {
                    signing.add(each.secret);
                }
            }
            return signing;
        }

        @Override
        public String toString() {
            return "secrets";
        }
    }

    /** All must match. A null one matches everything. */
    public record Selectors(
            @Nullable String fenceId,
            @Nullable String consumer,
            @Nullable String assetId,
            @Nullable String assetTag,
            @Nullable List<EventType> eventTypes) {
        public static final Selectors EVERYTHING = new Selectors(null, null, null, null, null);

        public boolean match(StoredEvent event) {
            return (fenceId == null || fenceId.equals(event.transition().fenceId()))
                    && (consumer == null || event.fence().consumers().contains(consumer))
                    && (assetId == null || assetId.equals(event.key().asset()))
                    && (assetTag == null || event.hasTag(assetTag))
                    && (eventTypes == null
                            || eventTypes.contains(event.transition().type()));
        }
    }

    /** An active subscription to every event, as JSON. */
    public static Subscription of(String id, String url, String secret, long nowMillis) {
        return new Subscription(
                id,
                null,
                new Target(url, Format.JSON, Map.of()),
                new Secrets(secret, List.of()),
                Selectors.EVERYTHING,
                State.ACTIVE,
                1,
                1,
                0,
                nowMillis,
                nowMillis);
    }

    public boolean active() {
        return state == State.ACTIVE;
    }

    /** One that stays paused keeps the reason. */
    public Subscription edited(
            Target newTarget, Secrets newSecrets, Selectors newSelectors, boolean isActive, long nowMillis) {
        State whenPaused = active() ? State.PAUSED : state;
        return edited(newTarget, newSecrets, newSelectors, isActive ? State.ACTIVE : whenPaused, nowMillis);
    }

    public Subscription gone(long nowMillis) {
        return edited(target, secrets, selectors, State.GONE, nowMillis);
    }

    /** An edit that bears on how waiting deliveries will fare also releases them. */
    private Subscription edited(
            Target newTarget, Secrets newSecrets, Selectors newSelectors, State newState, long nowMillis) {
        boolean changesFate = !newTarget.equals(target) || newState != state;
        return new Subscription(
                id,
                name,
                newTarget,
                newSecrets,
                newSelectors,
                newState,
                revision + 1,
                newTarget.url.equals(target.url) ? urlRevision : revision + 1,
                changesFate ? releases + 1 : releases,
                createdAtMillis,
                nowMillis);
    }

    /** Part of an edit, so it leaves the revision alone. */
    public Subscription named(@Nullable String newName) {
        return with(newName, releases);
    }

    /** With each asset's first waiting delivery due. */
    public Subscription released() {
        return with(name, releases + 1);
    }

    private Subscription with(@Nullable String newName, int newReleases) {
        return new Subscription(
                id,
                newName,
                target,
                secrets,
                selectors,
                state,
                revision,
                urlRevision,
                newReleases,
                createdAtMillis,
                updatedAtMillis);
    }
}
