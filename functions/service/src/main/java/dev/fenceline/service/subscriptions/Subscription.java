package dev.fenceline.service.subscriptions;

import dev.fenceline.engine.EventType;
import dev.fenceline.service.history.StoredEvent;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which events go where.
 *
 * @param revision rises with each edit
 * @param releases how often its waiting deliveries have been made due
 */
public record Subscription(
        String id,
        Target target,
        Secrets secrets,
        Selectors selectors,
        boolean active,
        long revision,
        int releases,
        long createdAtMillis,
        long updatedAtMillis) {
    /** Stored by position, so add new ones at the end. */
    public enum Format {
        JSON,
        SLACK,
        TEAMS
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
            return Stream.concat(
                            Stream.of(current),
                            former.stream()
                                    .filter(each -> nowMillis < each.untilMillis)
                                    .map(FormerSecret::secret))
                    .toList();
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
                new Target(url, Format.JSON, Map.of()),
                new Secrets(secret, List.of()),
                Selectors.EVERYTHING,
                true,
                1,
                0,
                nowMillis,
                nowMillis);
    }

    /** An edit that bears on how waiting deliveries will fare also releases them. */
    public Subscription edited(
            Target newTarget, Secrets newSecrets, Selectors newSelectors, boolean isActive, long nowMillis) {
        boolean changesFate = !newTarget.equals(target) || isActive != active;
        return new Subscription(
                id,
                newTarget,
                newSecrets,
                newSelectors,
                isActive,
                revision + 1,
                changesFate ? releases + 1 : releases,
                createdAtMillis,
                nowMillis);
    }

    public Subscription paused(long nowMillis) {
        return edited(target, secrets, selectors, false, nowMillis);
    }

    /** With each asset's first waiting delivery due. */
    public Subscription released() {
        return new Subscription(
                id, target, secrets, selectors, active, revision, releases + 1, createdAtMillis, updatedAtMillis);
    }
}
