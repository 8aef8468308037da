package dev.fenceline.local.embedded.sending;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

class InFlightLimitTest {
    private final InFlightLimit limit = new InFlightLimit();

    @Test
    void growsForASubscriberThatTakesNoLongerUnderLoadAndShrinksWhenItFails() {
        assertThat(highestOf(4, open -> 100, true, true)).isEqualTo(InFlightLimit.MOST);

        highestOf(3, open -> 100, false, true);

        assertThat(limit.get()).isEqualTo(InFlightLimit.LEAST);
    }

    @Test
    void staysLowForOneThatOnlyQueuesTheRequests() {
        assertThat(highestOf(20, open -> 3 * open, true, true)).isEqualTo(2 * InFlightLimit.LEAST);
    }

    @Test
    void doesNotGrowForOneThatAnswersAtOnce() {
        assertThat(highestOf(20, open -> 1, true, true)).isEqualTo(InFlightLimit.LEAST);
    }

    @Test
    void doesNotGrowWhileItHoldsNothingBack() {
        assertThat(highestOf(20, open -> 100, true, false)).isEqualTo(InFlightLimit.LEAST);
    }

    private int highestOf(int rounds, IntUnaryOperator millisByOpen, boolean goesWell, boolean isFull) {
        int highest = 0;
        for (int round = 0; round < rounds; round++) {
            int open = limit.get();
            for (int send = 0; send < open; send++) {
                limit.ended(millisByOpen.applyAsInt(open), goesWell, isFull);
            }
            highest = Math.max(highest, limit.get());
        }
        return highest;
    }
}
