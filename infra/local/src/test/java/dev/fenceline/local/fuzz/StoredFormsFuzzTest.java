package dev.fenceline.local.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.fenceline.service.codec.Binary;
import dev.fenceline.service.history.Outbox;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Table;
import dev.fenceline.service.port.UnreadableDataException;
import dev.fenceline.service.testing.MemoryBackend;
import dev.fenceline.service.testing.TestService;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredFormsFuzzTest {
    @TempDir
    Path folder;

    @Test
    void anyStoredBytesGiveAValueOrARefusal() throws Exception {
        var jazzer = new Jazzer(folder);
        List<Method> readers = findReaders();
        Files.write(
                folder.resolve(StoredForms.LIST_FILE),
                readers.stream().map(StoredForms::name).toList());
        List<byte[]> samples = Stream.concat(storedNow(), storedByVersionOne()).toList();
        int seeded = 0;
        for (int i = 0; i < readers.size(); i++) {
            for (byte[] sample : samples) {
                if (StoredForms.read(readers.get(i), sample).isPresent()) {
                    jazzer.addSeed(i, sample);
                    seeded++;
                }
            }
            jazzer.addSeed(i, new byte[] {Binary.VERSION});
        }

        assertThat(readers).hasSizeGreaterThan(8);
        assertThat(seeded).isGreaterThan(8);
        jazzer.assertFindsNothing(StoredForms.class);
    }

    @Test
    void anEmptyJsonObjectIsNoOutbox() {
        assertThatThrownBy(() -> Outbox.fromBytes("{}".getBytes(UTF_8))).isInstanceOf(UnreadableDataException.class);
    }

    /** What a service holds after a visit, a late ping and a delivery. */
    private static Stream<byte[]> storedNow() {
        var test = new TestService();
        test.admin.ok(
                "PUT",
                "/fences/yard",
                "{'type':'Polygon','coordinates':[[[10,50],[11,50],[11,51]]],'dwell_seconds':60}");
        test.admin.ok("PATCH", "/assets/van", "{'name':'Van','tags':['cold'],'event_data':{'a':1}}");
        long now = test.memory.clock.nowMillis() / 1000;
        for (int secondsAgo : new int[] {9_000, 5_000, 10, 7_000}) {
            String ping = "{'device_id':'van','lat':50.2,'lng':%s,'ts':%d,'speed_kph':9}";
            test.admin.ok("POST", "/locations", ping.formatted(secondsAgo == 5_000 ? 9.9 : 10.5, now - secondsAgo));
            test.drain();
        }
        test.settle();
        MemoryBackend memory = test.memory;
        return Stream.of(
                        Stream.of(Table.values()).flatMap(table -> memory.rows.values(table).stream()),
                        memory.blobs.list("").stream().flatMap(name -> memory.blobs.get(name).stream()),
                        memory.assets.outboxesFrom(0).stream(),
                        memory.stream.from(0).stream().map(received -> received.data()),
                        memory.assets.read(List.of(new AssetKey("default", "van"))).found().stream()
                                .map(item -> item.state()))
                .flatMap(values -> values);
    }

    private static Stream<byte[]> storedByVersionOne() throws IOException {
        try (var in =
                StoredFormsFuzzTest.class.getResourceAsStream("/dev/fenceline/local/embedded/sqlite/version-1.sql")) {
            return Pattern.compile("X'(\\p{XDigit}+)'")
                    .matcher(new String(in.readAllBytes(), UTF_8))
                    .results()
                    .map(blob -> HexFormat.of().parseHex(blob.group(1)));
        }
    }

    private static List<Method> findReaders() {
        return new ClassFileImporter()
                        .withImportOption(
                                location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
                        .importPackages("dev.fenceline.engine", "dev.fenceline.service")
                        .stream()
                        .flatMap(type -> type.getMethods().stream())
                        .filter(method -> method.getName().matches("fromBytes|decode")
                                && method.getModifiers().contains(JavaModifier.STATIC))
                        .map(JavaMethod::reflect)
                        .filter(method -> Arrays.equals(method.getParameterTypes(), new Class<?>[] {byte[].class}))
                        .sorted(Comparator.comparing(StoredForms::name))
                        .toList();
    }
}
