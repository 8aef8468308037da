package dev.fenceline.engine;

import static dev.fenceline.engine.FenceRules.DEFAULTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** The fixtures are format version 1. Every later release must open them, so never write them anew. */
class StoredFormatTest {
    private static final byte[] SQUARE_AND_TRIANGLE = decode("""
            AQAAAAAAAAAAAAAAAgAAAAoAAAAAAAAABj/wAAAAAAAAP/AAAAAAAABAAAAAAAAAAD/wAAAAAAAAQAAAAAAAAABAAAAAAAAAAD/w
            AAAAAAAAQAAAAAAAAAA/8AAAAAAAAD/wAAAAAAAAf/gAAAAAAAB/+AAAAAAAAEAIAAAAAAAAP/AAAAAAAABAEAAAAAAAAD/wAAAA
            AAAAQBAAAAAAAABAAAAAAAAAAEAIAAAAAAAAP/AAAAAAAAA=
            """);

    private static final byte[] CIRCLE = decode("""
            AUB/QAAAAAAAAAAAAQAAAAIAAAAAP/gAAAAAAAA/+AAAAAAAAD/4AAAAAAAAP/gAAAAAAAA=
            """);

    /** Part-way through a poor fix at the same time as the ping before it: in a, pending on b, and c is still to do. */
    private static final byte[] STATE = decode("""
            AQE/+AAAAAAAAD/4AAAAAAAAAAAAAAAAA+hAYsAAAAAAAAAAAAAAAAPoAAIAAWEBAAAAAAAAA+gAAAAAAWIAAAAAAAAAAAAAAT/4
            AAAAAAAAP/gAAAAAAAAAAAAAAAAD6EBiwAAAAAAAAAVNT1ZFRAAAAAAAAAAD6AAAAAAAAAAHAQHpst/unpgAAAE/+AAAAAAAAD/g
            AAAAAAAAAAAAAAAAA+gAAAAAAAAAAAAAAAAAAAAAAQAGRU5URVJTAAFjAT/4AAAAAAAAP+AAAAAAAAAAAAAAAAAD6AAAAAAAAAAA
            AAAAAAAAAAeAAAAAAAAAAIDcENU=
            """);

    private static byte[] decode(String base64) {
        return Base64.getMimeDecoder().decode(base64);
    }

    @Test
    void shapesOfVersionOneOpen() {
        assertThat(Shape.fromBytes(CIRCLE)).isEqualTo(Shape.circle(new LonLat(1.5, 1.5), 500));
        assertThat(Shape.fromBytes(SQUARE_AND_TRIANGLE).parts(15).stream().flatMap(part -> part.lines().stream()))
                .containsExactly(new double[] {1, 1, 2, 1, 2, 2, 1, 2, 1, 1}, new double[] {3, 1, 4, 1, 4, 2, 3, 1});
    }

    @Test
    void aStateOfVersionOneOpensAndGoesOn() {
        Shape shape = Shape.fromBytes(SQUARE_AND_TRIANGLE);
        FenceSet fences = FenceSet.of(List.of(
                new Fence("a", shape, DEFAULTS, 7),
                new Fence("b", shape, DEFAULTS.withDebounceMillis(30_000), 7),
                new Fence("c", shape, DEFAULTS, 7)));
        Judge judge = new Judge(1_000_000);
        AssetState state = AssetState.fromBytes(STATE);

        assertThat(state.lastPing()).isEqualTo(new Ping(1.5, 1.5, 1000, 150));
        assertThat(state.stays()).containsExactly(new Stay("a", 1000));
        assertThat(judge.ping("van", state, new Ping(1.5, 0.5, 1000, 0), fences).outcome())
                .isEqualTo(Step.Outcome.REPEAT);
        assertThat(Change.of(judge.advance("van", state, 301_000, fences).transitions()))
                .containsExactly(
                        new Change(EventType.ENTER, Reason.MOVED, "c", 1000, 1.5, 1.5, 0, 1001),
                        new Change(EventType.ENTER, Reason.MOVED, "b", 1000, 1.5, 1.5, 0, 1002));
    }

    /** Each state is that of version 1 after so many transitions of one ping, which gives two of each type. */
    @ParameterizedTest
    @CsvFileSource(resources = "/version-1-bookmarks.csv")
    void aStepThatVersionOneCutAnywhereIsFinished(int done, String state) {
        List<Fence> fences = new ArrayList<>();
        for (String number : List.of("1", "2")) {
            fences.add(new Fence(
                    "a" + number,
                    Shape.circle(new LonLat(10, 50), 200),
                    DEFAULTS.withDetectCross(true).withDwellMillis(30_000)));
            fences.add(
                    new Fence("b" + number, Shape.circle(new LonLat(10.01, 50), 200), DEFAULTS.withDetectCross(true)));
            fences.add(new Fence("c" + number, Shape.circle(new LonLat(10.02, 50), 200), DEFAULTS));
        }
        List<String> whole = List.of(
                "DWELL a1 1002",
                "DWELL a2 1003",
                "EXIT a1 61000",
                "EXIT a2 61001",
                "CROSS b1 61002",
                "CROSS b2 61003",
                "ENTER c1 61004",
                "ENTER c2 61005");
        AssetState rewritten =
                AssetState.fromBytes(AssetState.fromBytes(decode(state)).toBytes());

        Step step = new Judge(1_000_000).ping("van", rewritten, new Ping(10.02, 50, 61_000, 0), FenceSet.of(fences));

        assertThat(step.transitions().stream().map(each -> each.type() + " " + each.fenceId() + " " + each.sequence()))
                .isEqualTo(whole.subList(done, whole.size()));
        assertThat(step.state().stays()).containsExactly(new Stay("c1", 61_000), new Stay("c2", 61_000));
    }

    @Test
    void aDamagedStateIsRefused() {
        for (int i = 0; i < STATE.length; i++) {
            byte[] cut = Arrays.copyOf(STATE, i);
            byte[] changed = STATE.clone();
            changed[i] ^= 16;
            assertThatIllegalArgumentException().isThrownBy(() -> AssetState.fromBytes(cut));
            assertThatIllegalArgumentException().isThrownBy(() -> AssetState.fromBytes(changed));
        }
    }

    @Test
    void aCutShapeOrAnUnknownVersionIsRefused() {
        for (int i = 0; i < CIRCLE.length; i++) {
            byte[] cut = Arrays.copyOf(CIRCLE, i);
            assertThatIllegalArgumentException().isThrownBy(() -> Shape.fromBytes(cut));
        }
        byte[] future = {9, 0, 0, 0, 0, 0};
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Shape.fromBytes(future))
                .withMessageContaining("version 9");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AssetState.fromBytes(future))
                .withMessageContaining("version 9");
    }
}
