package dev.fenceline.service.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.formats.value.Problem;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here dials or looks up anything. */
class AddressGuardTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.0.0.0",
                "10.1.2.3",
                "100.64.0.1",
                "127.0.0.1",
                "127.255.0.9",
                "169.254.1.1",
                "172.16.0.1",
                "172.31.255.255",
                "192.168.1.1",
                "198.19.0.1",
                "224.0.0.1",
                "255.255.255.255",
                "[::]",
                "[::1]",
                "[::ffff:10.0.0.1]",
                "[::ffff:7f00:1]",
                "[::10.0.0.1]",
                "[fe80::1]",
                "[fd12::1]",
                "[ff02::1]",
                "[64:ff9b::a00:1]",
                "[2002:a00:1::]"
            })
    void refusesPrivateMappedAndLinkLocalForms(String address) throws UnknownHostException {
        var guard =
                new AddressGuard(new FakeResolver(List.of(List.of("203.0.113.7", address))), AddressGuard::isPublic);

        assertThatThrownBy(() -> guard.resolve("hooks.invalid")).isInstanceOf(AddressGuard.RefusedException.class);
        assertThatThrownBy(() -> AddressGuard.checkUrl("https://" + address + "/hook", false))
                .hasMessageContaining("private");
        assertThat(AddressGuard.checkUrl("http://" + address + "/hook", true)).isNotNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "203.0.113.7",
                "172.32.0.1",
                "100.128.0.1",
                "[2001:db8::1]",
                "[::ffff:203.0.113.7]",
                "[64:ff9b::cb00:7107]"
            })
    void allowsPublicAddresses(String address) throws UnknownHostException {
        assertThat(AddressGuard.isPublic(InetAddress.getByName(address))).isTrue();
    }

    @Test
    void refusesAMappedAddressThatAResolverLeftAsIpv6() throws UnknownHostException {
        assertThat(AddressGuard.isPublic(Inet6Address.getByAddress(
                        null, HexFormat.of().parseHex("00000000000000000000ffff7f000001"), 0)))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "http://hooks.invalid/,https",
        "https://localhost/,private",
        "https://a.LOCALHOST./,private",
        "https://2130706433/,private",
        "https://0x7f000001/,private",
        "https://user:pw@hooks.invalid/,password",
        "ftp://hooks.invalid/,must be a URL",
        "hooks.invalid,must be a URL",
        "https://hooks.invalid/a b,must be a URL",
        "https://hooks.invalid:99999/,must be a URL"
    })
    void namesWhatIsWrongWithAUrl(String url, String cause) {
        assertThatThrownBy(() -> AddressGuard.checkUrl(url, false))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(cause);
    }
}
