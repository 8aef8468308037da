package dev.fenceline.local.embedded.http;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A part of the heap that requests share, and wait for without a thread. One share at a time may go over the budget, the
 * longest waiting first: so any size gets its turn, and shares that are all half grown cannot wait for each other.
 * Thread-safe.
 */
final class MemoryBudget {
    private static final CompletableFuture<Void> GRANTED = CompletableFuture.completedFuture(null);

    final class Share implements AutoCloseable {
        private long heldBytes;
        private long wantedBytes;
        private CompletableFuture<Void> grant = GRANTED;

        /** Completes once the share has that size. Ask again only after that. */
        CompletableFuture<Void> growTo(long bytes) {
            synchronized (MemoryBudget.this) {
                wantedBytes = bytes;
                if (bytes <= heldBytes || tryToGrant()) {
                    return GRANTED;
                }
                grant = new CompletableFuture<>();
                waiting.add(this);
                return grant;
            }
        }

        private boolean tryToGrant() {
            long moreBytes = wantedBytes - heldBytes;
            if (!equals(overBudget) && moreBytes > freeBytes) {
                if (overBudget != null) {
                    return false;
                }
                overBudget = this;
                freeBytes += heldBytes;
            }
            freeBytes -= equals(overBudget) ? 0 : moreBytes;
            heldBytes = wantedBytes;
            return true;
        }

        @Override
        public void close() {
            release(this).forEach(granted -> granted.complete(null));
        }
    }

    private final Set<Share> waiting = new LinkedHashSet<>();
    private long freeBytes;
    private @Nullable Share overBudget;

    MemoryBudget(long bytes) {
        freeBytes = bytes;
    }

    Share newShare() {
        return new Share();
    }

    private synchronized List<CompletableFuture<Void>> release(Share share) {
        waiting.remove(share);
        if (share.equals(overBudget)) {
            overBudget = null;
        } else {
            freeBytes += share.heldBytes;
        }
        share.heldBytes = 0;
        List<CompletableFuture<Void>> granted = new ArrayList<>();
        for (Iterator<Share> each = waiting.iterator(); each.hasNext(); ) {
            Share next = each.next();
            if (next.tryToGrant()) {
                each.remove();
                granted.add(next.grant);
            }
        }
        return granted;
    }
}
