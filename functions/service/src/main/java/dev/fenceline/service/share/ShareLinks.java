package dev.fenceline.service.share;

import static java.util.Objects.requireNonNull;

import dev.fenceline.engine.Approach;
import dev.fenceline.engine.AssetState;
import dev.fenceline.engine.Judge;
import dev.fenceline.engine.Ping;
import dev.fenceline.engine.state.Approaches;
import dev.fenceline.engine.state.Pace;
import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.assets.TrackedAsset;
import dev.fenceline.service.catalogue.FenceEntry;
import dev.fenceline.service.catalogue.Revisions;
import dev.fenceline.service.catalogue.StoredFence;
import dev.fenceline.service.keys.Access;
import dev.fenceline.service.keys.ApiKey;
import dev.fenceline.service.keys.KeyProblem;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.port.Row;
import dev.fenceline.service.port.RowKey;
import dev.fenceline.service.port.RowStore;
import dev.fenceline.service.port.RowWrite;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.StoreUnavailableException;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.profiles.Profiles;
import dev.fenceline.service.visits.Ledger;
import dev.fenceline.service.visits.VisitLists;
import dev.fenceline.service.visits.Visits;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a share key shows when it is asked, so that the pipeline does nothing for a link. That a link is over
 * is stored before anybody is told.
 */
public final class ShareLinks {
    /** Fewer fixes are cheaper to read again than to note as read. */
    private static final int FIXES_PER_NOTE = 100;

    private static final int MAX_ATTEMPTS = 5;

    /** @param fence null if that revision is no longer kept */
    public record Shown(
            ShareStatus status,
            @Nullable String assetName,
            @Nullable StoredFence fence,
            @Nullable Whereabouts whereabouts) {}

    /** @param etaSeconds from the time of the fix */
    public record Whereabouts(Ping fix, double distanceMeters, OptionalDouble etaSeconds) {}

    /** What a link is worked out from. */
    public record Sources(
            AssetReader assets, Profiles profiles, Revisions revisions, VisitLists visits, Ledger ledger) {}

    /** @param progress what is to be stored */
    private record Look(
            LinkProgress progress,
            int shownRevision,
            @Nullable Whereabouts whereabouts) {
        static Look over(LinkProgress before, ShareStatus status, int revision) {
            return new Look(before.overAs(status, revision), revision, null);
        }
    }

    private final RowStore rows;
    private final Sources sources;
    private final Judge judge;
    private final ServiceClock clock;

    public ShareLinks(RowStore rows, Sources sources, Judge judge, ServiceClock clock) {
        this.rows = rows;
        this.sources = sources;
        this.judge = judge;
        this.clock = clock;
    }

    /**
     * Notes where the link of a new key begins. Call before the key is valid.
     *
     * @throws Problem unless the fence exists and applies to the asset
     */
    public void open(ApiKey key, Access.Share share) {
        var assetKey = new AssetKey(key.owner(), share.assetId());
        FenceEntry fence = sources.revisions.latest(key.owner(), share.fenceId());
        Set<String> tags = Set.copyOf(profileOf(assetKey).tags());
        if (fence.active() && !fence.rules().appliesTo(share.assetId(), tags)) {
            throw new Problem(
                    KeyProblem.FENCE_NOT_FOR_ASSET,
                    "asset_id",
                    "The fence does not apply to this asset, so the link would show nothing. Add it to the fence's assets.");
        }
        TrackedAsset asset = sources.assets.get(assetKey);
        // The instant that an edit would have.
        long sinceMillis = Math.max(
                Math.max(0, asset.state().latestTakenMillis() + 1),
                asset.standing().isLive() ? Destination.wholeSecond(key.createdAtMillis()) : 0);
        var progress = new LinkProgress(
                isIn(asset.state(), share.fenceId()) ? ShareStatus.ARRIVED : ShareStatus.ON_THE_WAY,
                key.createdAtMillis(),
                fence.createdAtMillis(),
                sinceMillis,
                sinceMillis,
                fence.revision().number(),
                tags);
        rows.write(
                RowWrite.put(new Row(rowKey(key.id()), 1, progress.toBytes(), requireNonNull(key.expiresAtMillis()))));
    }

    public Shown show(String owner, String keyId, Access.Share share) {
        var key = new AssetKey(owner, share.assetId());
        AssetProfile profile = profileOf(key);
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            Row row = rows.get(rowKey(keyId)).orElse(null);
            if (row == null) {
                return new Shown(ShareStatus.ENDED, null, null, null);
            }
            LinkProgress stored = LinkProgress.fromBytes(row.value());
            Look look = stored.status() == ShareStatus.ON_THE_WAY
                    ? look(key, share.fenceId(), Set.copyOf(profile.tags()), stored)
                    : new Look(stored, stored.revision(), null);
            if (look.progress.equals(stored)
                    || rows.write(RowWrite.advance(
                            new Row(row.key(), row.version() + 1, look.progress.toBytes(), row.evictAtMillis())))) {
                return new Shown(
                        look.progress.status(),
                        profile.name(),
                        sources.revisions
                                .numbered(owner, share.fenceId(), look.shownRevision)
                                .filter(fence -> stored.isFor(fence.entry()))
                                .orElse(null),
                        look.whereabouts);
            }
        }
        throw new StoreUnavailableException("A share link kept changing while it was read.");
    }

    /** The asset is read first, so that all else is at least as new as the place that is shown. */
    private Look look(AssetKey key, String fenceId, Set<String> tags, LinkProgress stored) {
        TrackedAsset asset = sources.assets.get(key);
        Look look = lookAt(key, asset, fenceId, tags, stored);
        ShareStatus status = look.progress.status();
        // Unless it is live, nothing tells whether a later revision, which may be another customer's, came before the
        // end.
        return status == ShareStatus.ON_THE_WAY || asset.standing().isLive()
                ? look
                : Look.over(stored, status, stored.revision());
    }

    private Look lookAt(AssetKey key, TrackedAsset asset, String fenceId, Set<String> tags, LinkProgress stored) {
        long nowMillis = clock.nowMillis();
        boolean areVisitsKnown = sources.ledger.tracks().areKept()
                || (asset.unsent().isEmpty()
                        && sources.ledger.receipts().of(key).has(asset.outboxStampMillis()));
        List<FenceEntry> saved = sources.revisions.from(key.owner(), fenceId, stored.revision());
        if (saved.isEmpty() || saved.get(0).revision().number() != stored.revision() || !stored.isFor(saved.get(0))) {
            // What became of the fence meanwhile is no longer kept.
            return Look.over(stored, ShareStatus.ENDED, stored.revision());
        }
        Destination destination = Destination.of(saved, key.asset(), stored.tags(), tags, nowMillis);
        if (asset.removalArrivalMillis() >= stored.madeAtMillis()) {
            destination = destination.endedBy(asset.removalArrivalMillis());
        }
        var watch = new TrackWatch(judge, key, asset, sources.ledger.tracks().reader(key, asset.track(), nowMillis));
        TrackWatch.Finding found = watch.from(stored.checkedUntilMillis(), destination);
        int revisionThen = numberAt(destination, watch.savedTimeOf(found.timeMillis()));
        if (found.status() != ShareStatus.ON_THE_WAY) {
            return Look.over(stored, found.status(), revisionThen);
        }
        int lastRevision = destination.last().revision().number();
        if (!destination.hasEnded() && isIn(asset.state(), fenceId)) {
            return Look.over(stored, ShareStatus.ARRIVED, lastRevision);
        }
        // Times that are made up cannot be placed before or after a new fence of the same id.
        boolean canPlaceVisits = asset.standing().isLive() || destination.remadeMillis() == Destination.NEVER;
        OptionalLong arrivalMillis = canPlaceVisits || !asset.state().isTracked()
                ? firstArrivalMillis(
                        key.owner(),
                        new Visits.Filter(key.asset(), fenceId, stored.sinceMillis(), destination.remadeMillis()))
                : OptionalLong.empty();
        if (arrivalMillis.isPresent()) {
            return Look.over(
                    stored, ShareStatus.ARRIVED, numberAt(destination, watch.savedTimeOf(arrivalMillis.getAsLong())));
        }
        if (destination.hasEnded()) {
            return Look.over(stored, ShareStatus.ENDED, lastRevision);
        }
        // A stay outside the active time makes no visit, so only the track shows one that comes in late pings.
        boolean isWorthNoting = found.isCutShort()
                || (!destination.hasInactiveTimeAfter(stored.checkedUntilMillis())
                        && (found.fixes() >= FIXES_PER_NOTE || revisionThen != stored.revision()));
        Set<String> tagsThen = revisionThen == lastRevision ? tags : stored.tags();
        return new Look(
                isWorthNoting ? stored.checkedUntil(found.timeMillis(), revisionThen, tagsThen) : stored,
                lastRevision,
                areVisitsKnown && !found.isCutShort() ? whereabouts(watch, destination.last(), nowMillis) : null);
    }

    private OptionalLong firstArrivalMillis(String owner, Visits.Filter filter) {
        String after = null;
        do {
            Page<VisitLists.Listed> page = sources.visits.page(Visibility.allOf(owner), filter, new Paging(1, after));
            if (!page.items().isEmpty()) {
                return OptionalLong.of(
                        Instant.parse(page.items().get(0).view().arrival()).toEpochMilli());
            }
            after = page.next();
        } while (after != null);
        return OptionalLong.empty();
    }

    private static @Nullable Whereabouts whereabouts(TrackWatch watch, FenceEntry fence, long nowMillis) {
        AssetState state = watch.asset().state();
        Ping fix = state.lastPing();
        if (fix == null) {
            return null;
        }
        double meters = Approach.metersOutside(fence.toFence().shape(), fix);
        long madeMillis = watch.asset().standing().isLive()
                ? Math.min(fix.timeMillis(), state.arrivalMillis())
                : state.arrivalMillis();
        if (nowMillis - madeMillis > Approach.MAX_FIX_AGE_MILLIS) {
            return new Whereabouts(fix, meters, OptionalDouble.empty());
        }
        Optional<Pace> pace = Optional.ofNullable(state.extras().approaches())
                .map(Approaches::pace)
                .filter(kept -> kept.millimetersPerSecond() > 0)
                .or(watch::recentPace);
        return new Whereabouts(
                fix, meters, pace.map(known -> known.secondsToCover(meters)).orElseGet(OptionalDouble::empty));
    }

    private AssetProfile profileOf(AssetKey key) {
        return sources.profiles.find(key).orElse(AssetProfile.NONE);
    }

    private static int numberAt(Destination destination, long timeMillis) {
        return destination.at(timeMillis).revision().number();
    }

    private static boolean isIn(AssetState state, String fenceId) {
        return state.fencesStayedIn().contains(fenceId);
    }

    private static RowKey rowKey(String keyId) {
        return new RowKey(Table.KEYS, RowKey.partitionOf("key", keyId), "share");
    }
}
