package dev.fenceline.service;

import dev.fenceline.service.assets.AssetReader;
import dev.fenceline.service.catalogue.Agenda;
import dev.fenceline.service.catalogue.Catalogues;
import dev.fenceline.service.catalogue.Revisions;
import dev.fenceline.service.profiles.Profiles;
import dev.fenceline.service.share.ShareLinks;
import dev.fenceline.service.visits.Ledger;
import dev.fenceline.service.visits.VisitLists;

/** Joins share links to what they are worked out from. */
final class ShareWiring {
    private ShareWiring() {}

    static ShareLinks links(Backend backend, Catalogues catalogues, Profiles profiles) {
        var assets = new AssetReader(backend.assets(), backend.clock());
        Ledger ledger = Ledger.of(backend.rows(), backend.clock(), backend.settings());
        var sources = new ShareLinks.Sources(
                assets,
                profiles,
                new Revisions(catalogues, new Agenda(backend.rows(), backend.telemetry()), backend.clock()),
                new VisitLists(
                        backend.rows(),
                        catalogues,
                        assets,
                        ledger,
                        backend.clock(),
                        backend.settings().historyRetention()),
                ledger);
        return new ShareLinks(backend.rows(), sources, backend.settings().judge(), backend.clock());
    }
}
