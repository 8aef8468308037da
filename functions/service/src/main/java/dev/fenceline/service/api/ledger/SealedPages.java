package dev.fenceline.service.api.ledger;

import dev.fenceline.service.api.http.ApiResponse;
import dev.fenceline.service.api.http.Pages;
import dev.fenceline.service.api.http.Query;
import dev.fenceline.service.keys.CursorSeals;
import dev.fenceline.service.keys.Visibility;
import dev.fenceline.service.port.Page;
import dev.fenceline.service.port.Paging;
import java.util.function.Function;

/** {@link Pages} for a list whose positions a customer must not read. */
record SealedPages(CursorSeals seals, Visibility reader) {
    Paging requested(Query query) {
        return opened(Pages.requested(query));
    }

    Paging opened(Paging paging) {
        String after = paging.after();
        return after == null
                ? paging
                : new Paging(paging.limit(), seals.open(reader, after).orElseThrow(Pages::badCursor));
    }

    <T> ApiResponse respond(Page<T> page, Function<T, String> position, Function<T, Object> view) {
        String next = page.next();
        return Pages.respond(
                new Page<>(page.items(), next == null ? null : seals.seal(reader, next)),
                item -> seals.seal(reader, position.apply(item)),
                view);
    }
}
