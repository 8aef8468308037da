package dev.fenceline.service.profiles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.formats.asset.AssetProfile;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.port.AssetKey;
import dev.fenceline.service.port.Paging;
import dev.fenceline.service.testing.TestService;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ProfilesTest {
    private static final AssetKey VAN = new AssetKey("owner", "van");

    private final TestService test = new TestService();
    private final Profiles profiles = new Profiles(test.backend.rows(), test.backend.clock(), 2);

    @Test
    void theTagIndexFollowsChangesAndDeletions() {
        tag("van", "cold", "big");
        tag("car", "cold");
        assertThat(tagged("cold")).containsExactly("car", "van");

        tag("van", "big");
        profiles.delete(new AssetKey("owner", "car"));

        assertThat(tagged("cold")).isEmpty();
        assertThat(tagged("big")).containsExactly("van");
    }

    @Test
    void anOwnerAtTheLimitMayStillEditAndMakeRoom() {
        tag("van", "a");
        tag("car", "a");

        assertThatThrownBy(() -> tag("bus", "a")).isInstanceOf(Problem.class).hasMessageContaining("may have 2 ");
        tag("van", "b");
        profiles.change("another", Map.of("bus", profile -> profile));
        profiles.delete(VAN);
        profiles.delete(VAN);
        tag("bus", "a");
        assertThat(tagged("a")).containsExactly("bus", "car");
        assertThatThrownBy(() -> tag("van", "a")).isInstanceOf(Problem.class);
    }

    @Test
    void twoChangesAtOnceBothTakeEffect() {
        var interrupted = new AtomicBoolean();
        profiles.change("owner", Map.of("van", stored -> {
            if (!interrupted.getAndSet(true)) {
                tag("van", "cold");
            }
            return new AssetProfile("Van", stored.tags(), null, null, null);
        }));

        assertThat(profiles.find(VAN)).contains(new AssetProfile("Van", List.of("cold"), null, null, null));
        tag("car", "counted the van once");
    }

    @Test
    void theIndexEntryOfAWriteThatLostIsNotBelieved() {
        var interrupted = new AtomicBoolean();
        profiles.change("owner", Map.of("van", stored -> {
            if (interrupted.getAndSet(true)) {
                return stored;
            }
            tag("van", "won");
            return new AssetProfile(null, List.of("lost"), null, null, null);
        }));

        assertThat(tagged("lost")).isEmpty();
        assertThat(tagged("won")).containsExactly("van");
    }

    @Test
    void aProfileMadeAfterADeletionOutranksTheOldOne() {
        tag("van", "a");
        long old = tag("van", "b");
        profiles.delete(VAN);
        test.memory.clock.advance(Duration.ofSeconds(1));

        assertThat(tag("van", "c")).isGreaterThan(old);
    }

    private long tag(String asset, String... tags) {
        return profiles.change(
                        "owner", Map.of(asset, stored -> new AssetProfile(null, List.of(tags), null, null, null)))
                .get(asset)
                .version();
    }

    private List<String> tagged(String tag) {
        return profiles.assetIdsTagged("owner", tag, new Paging(10, null)).items();
    }
}
