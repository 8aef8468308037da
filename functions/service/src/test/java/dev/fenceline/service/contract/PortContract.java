package dev.fenceline.service.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fenceline.formats.value.Ids;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** What the contracts of the five ports share. Each test uses names of its own, so a subclass may keep one store for all. */
abstract class PortContract {
    /** In the order of their UTF-8 bytes, which for the last two is not the order of Java's strings. */
    static final List<String> UTF8_ORDER =
            List.of("042", "42", "A", "B b", "a", "a%_'\"", "a/b", "\u00e9", "\uff5e", "\ud83d\ude9a");

    final String unique = Ids.random("t");

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static byte[] noise(int lengthBytes) {
        byte[] bytes = new byte[lengthBytes];
        new Random(lengthBytes).nextBytes(bytes);
        return bytes;
    }

    /** Those of the values that this test wrote, as text without its prefix. */
    List<String> own(List<byte[]> values) {
        return values.stream()
                .map(value -> new String(value, UTF_8))
                .filter(text -> text.startsWith(unique))
                .map(text -> text.substring(unique.length()))
                .toList();
    }

    static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .pollInSameThread();
    }
}
