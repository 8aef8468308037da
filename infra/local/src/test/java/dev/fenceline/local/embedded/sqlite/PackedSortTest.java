package dev.fenceline.local.embedded.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PackedSortTest {
    /** The ends of each range of characters that is packed in its own way. */
    private static final List<String> EDGES =
            List.of("\0", "/", "0", "1", "9", ":", "\u007f", "\u0080", "\uffff", "\ud83d\ude9a");

    @Test
    void everyShortKeyComesBackAndKeepsItsPlace() {
        List<String> keys = new ArrayList<>(List.of(""));
        for (int i = 0; keys.size() < 11_111; i++) {
            String start = keys.get(i);
            EDGES.forEach(edge -> keys.add(start + edge));
        }
        keys.sort(comparing(key -> key.getBytes(UTF_8), Arrays::compareUnsigned));

        List<byte[]> packed =
                new ArrayList<>(keys.stream().map(PackedSort::pack).toList());

        assertThat(packed.stream().map(PackedSort::unpack).toList()).isEqualTo(keys);
        packed.add(PackedSort.pastAll());
        assertThat(packed).isSortedAccordingTo(Arrays::compareUnsigned);
    }

    @Test
    void theStoredFormStaysAsItIs() {
        assertThat(PackedSort.pack("1750-9z\u00e9")).asHexString().isEqualTo("446D2DA7E8EEC3EEA9");
    }
}
