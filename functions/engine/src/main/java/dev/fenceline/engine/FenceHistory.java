package dev.fenceline.engine;

import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * When parts of a fence's rules took effect, so that an edit changes nothing that came before it.
 *
 * @param scheduleSetAtMillis when the active time or {@code expectVisit} was last set, on the service's clock
 * @param everyone the edit since which the fence has applied to the assets and tags that are not named here
 * @param assets the edit since which it has applied to an asset, where that differs from {@code everyone}
 * @param tags the same for a tag
 * @param hasInstants whether its edits reach assets through a {@link Timeline}, so that only {@code missed} needs this
 */
public record FenceHistory(
        long scheduleSetAtMillis,
        Edit everyone,
        Map<String, Edit> assets,
        Map<String, Edit> tags,
        boolean hasInstants) {
    /** For a fence that has been as it is since before any ping. */
    public static final FenceHistory NONE = new FenceHistory(0, Edit.NONE, Map.of(), Map.of());

    private static final FenceHistory WITH_INSTANTS = new FenceHistory(0, Edit.NONE, Map.of(), Map.of(), true);

    /** A catalogue version, and when it was saved on the service's clock. */
    public record Edit(long version, long atMillis) {
        public static final Edit NONE = new Edit(0, 0);
    }

    public FenceHistory {
        assets = Map.copyOf(assets);
        tags = Map.copyOf(tags);
    }

    public FenceHistory(long scheduleSetAtMillis, Edit everyone, Map<String, Edit> assets, Map<String, Edit> tags) {
        this(scheduleSetAtMillis, everyone, assets, tags, false);
    }

    public FenceHistory withInstants() {
        return equals(NONE) ? WITH_INSTANTS : new FenceHistory(scheduleSetAtMillis, everyone, assets, tags, true);
    }

    /** For a new fence. Its shape's version already says since when it applies. */
    public static FenceHistory created(FenceRules rules, long nowMillis) {
        return rules.schedule().isAlways() ? NONE : new FenceHistory(nowMillis, Edit.NONE, Map.of(), Map.of());
    }

    /** The history after an edit from one set of rules to another. */
    public FenceHistory after(Edit edit, FenceRules before, FenceRules after) {
        boolean keepsSchedule =
                before.schedule().equals(after.schedule()) && before.expectVisit() == after.expectVisit();
        long setAtMillis = keepsSchedule ? scheduleSetAtMillis : edit.atMillis;
        if (before.appliesToAll() && after.appliesToAll()) {
            return new FenceHistory(setAtMillis, everyone, assets, tags);
        }
        if (after.appliesToAll()) {
            return new FenceHistory(
                    setAtMillis,
                    edit,
                    since(before.assets(), edit, id -> assets.getOrDefault(id, everyone)),
                    since(before.assetTags(), edit, tag -> tags.getOrDefault(tag, everyone)));
        }
        return new FenceHistory(
                setAtMillis,
                everyone,
                since(after.assets(), everyone, id -> before.appliesTo(id) ? assets.getOrDefault(id, everyone) : edit),
                since(
                        after.assetTags(),
                        everyone,
                        tag -> appliesToTag(before, tag) ? tags.getOrDefault(tag, everyone) : edit));
    }

    /** The edit since which a fence with these rules has applied to an asset that it applies to now. */
    public Edit appliesSince(FenceRules rules, String assetId, Set<String> assetTags) {
        if (assets.isEmpty() && tags.isEmpty()) {
            return everyone;
        }
        Edit earliest = rules.appliesTo(assetId) ? assets.getOrDefault(assetId, everyone) : null;
        for (String tag : assetTags) {
            Edit since = tags.getOrDefault(tag, everyone);
            if (appliesToTag(rules, tag) && (earliest == null || since.version < earliest.version)) {
                earliest = since;
            }
        }
        return earliest == null ? everyone : earliest;
    }

    private static boolean appliesToTag(FenceRules rules, String tag) {
        return rules.appliesToAll()
                || (rules.assetTags() != null && rules.assetTags().contains(tag));
    }

    private static Map<String, Edit> since(@Nullable Set<String> names, Edit usual, Function<String, Edit> editOf) {
        return names == null
                ? Map.of()
                : names.stream()
                        .filter(name -> !editOf.apply(name).equals(usual))
                        .collect(Collectors.toMap(name -> name, editOf));
    }
}
