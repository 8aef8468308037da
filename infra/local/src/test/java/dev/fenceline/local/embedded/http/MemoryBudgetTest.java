package dev.fenceline.local.embedded.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.local.embedded.http.MemoryBudget.Share;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private final MemoryBudget budget = new MemoryBudget(100);

    @Test
    void halfGrownSharesThatFillItStillFinishOneByOne() {
        Share first = budget.newShare();
        Share second = budget.newShare();
        assertThat(first.growTo(50)).isDone();
        assertThat(second.growTo(50)).isDone();

        assertThat(first.growTo(200)).isDone();
        CompletableFuture<Void> grown = second.growTo(200);
        assertThat(grown).isNotDone();
        first.close();

        assertThat(grown).isDone();
    }

    @Test
    void whatFitsPassesWhatWaitsAndTheLongestWaitingGoesOverNext() {
        Share over = budget.newShare();
        assertThat(over.growTo(500)).isDone();
        Share gaveUp = budget.newShare();
        CompletableFuture<Void> abandoned = gaveUp.growTo(500);
        CompletableFuture<Void> earlier = budget.newShare().growTo(500);
        CompletableFuture<Void> later = budget.newShare().growTo(101);

        assertThat(budget.newShare().growTo(100)).isDone();
        gaveUp.close();
        over.close();

        assertThat(abandoned).isNotDone();
        assertThat(earlier).isDone();
        assertThat(later).isNotDone();
    }
}
