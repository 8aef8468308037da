package dev.fenceline.service.delivery;

import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.subscriptions.SubscriptionCode;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hc.client5.http.DnsResolver;
import org.apache.hc.core5.net.InetAddressUtils;

/** Keeps webhooks off private networks. It is the HTTP client's resolver, so the addresses that it checks are the ones dialled. */
public final class AddressGuard {
    private static final int MAX_URL_CHARACTERS = 2048;
    private static final String HINT = " The operator can allow private webhooks.";
    private static final Pattern SCHEME = Pattern.compile("(?i)https?");
    private static final Pattern LOCAL_OR_NUMERIC_HOST = Pattern.compile("(.*\\.)?localhost\\.?|[0-9.]+|0x[0-9a-f]+");

    /** A block of addresses. */
    private record Range(BigInteger prefix, int addressBytes, int bits) {
        static List<Range> all(String... cidrs) {
            return Stream.of(cidrs)
                    .map(cidr -> cidr.split("/", 2))
                    .map(parts -> {
                        byte[] address = literal(parts[0]).getAddress();
                        int bits = Integer.parseInt(parts[1]);
                        return new Range(leading(address, bits), address.length, bits);
                    })
                    .toList();
        }

        boolean holds(byte[] address) {
            return address.length == addressBytes && leading(address, bits).equals(prefix);
        }

        private static BigInteger leading(byte[] address, int bits) {
            return new BigInteger(1, address).shiftRight(8 * address.length - bits);
        }
    }

    private static final List<Range> SPECIAL = Range.all(
            "0.0.0.0/8",
            "10.0.0.0/8",
            "100.64.0.0/10",
            "127.0.0.0/8",
            "169.254.0.0/16",
            "172.16.0.0/12",
            "192.0.0.0/24",
            "192.168.0.0/16",
            "198.18.0.0/15",
            "224.0.0.0/3",
            "2001::/32",
            "2002::/16");
    private static final Range GLOBAL_IPV6 = Range.all("2000::/3").get(0);
    private static final Range NAT64 = Range.all("64:ff9b::/96").get(0);

    /** The address is one that webhooks may not go to. */
    static final class RefusedException extends UnknownHostException {
        RefusedException() {
            super("The address is private, loopback or link-local." + HINT);
        }
    }

    private final DnsResolver resolver;
    private final Predicate<InetAddress> allowed;

    AddressGuard(DnsResolver resolver, Predicate<InetAddress> allowed) {
        this.resolver = resolver;
        this.allowed = allowed;
    }

    InetAddress[] resolve(String host) throws UnknownHostException {
        InetAddress[] addresses = resolver.resolve(host);
        if (!Stream.of(addresses).allMatch(allowed)) {
            throw new RefusedException();
        }
        return addresses;
    }

    /** Refuses early what can be told without a lookup. Names are checked when they are dialled. */
    public static URI checkUrl(String url, boolean allowPrivate) {
        URI uri = parse(url);
        if (uri.getRawUserInfo() != null) {
            throw refusal(
                    SubscriptionCode.CALLBACK_URL_HAS_PASSWORD,
                    "callback_url must not hold a user name or password. Send them in headers.");
        }
        if (allowPrivate) {
            return uri;
        }
        String host = uri.getHost().toLowerCase(Locale.ROOT);
        boolean isLiteral = InetAddressUtils.isIPv4(host) || host.startsWith("[");
        if (isLiteral
                ? !isPublic(literal(host))
                : LOCAL_OR_NUMERIC_HOST.matcher(host).matches()) {
            throw refusal(
                    SubscriptionCode.CALLBACK_URL_PRIVATE,
                    "callback_url is a private, loopback or link-local address." + HINT);
        }
        if (!uri.getScheme().equalsIgnoreCase("https")) {
            throw refusal(SubscriptionCode.CALLBACK_URL_NOT_HTTPS, "callback_url must use https." + HINT);
        }
        return uri;
    }

    /** Of IPv6, only global addresses count, which leaves out the mapped, local and multicast forms at once. */
    static boolean isPublic(InetAddress address) {
        byte[] bytes = address.getAddress();
        byte[] target = NAT64.holds(bytes) ? Arrays.copyOfRange(bytes, 12, 16) : bytes;
        return (target.length == 4 || GLOBAL_IPV6.holds(target))
                && SPECIAL.stream().noneMatch(range -> range.holds(target));
    }

    private static URI parse(String url) {
        try {
            var uri = new URI(url);
            if (url.length() > MAX_URL_CHARACTERS
                    || uri.getHost() == null
                    || uri.getScheme() == null
                    || !SCHEME.matcher(uri.getScheme()).matches()
                    || uri.getPort() > 65_535) {
                throw malformed();
            }
            return uri;
        } catch (URISyntaxException e) {
            throw malformed();
        }
    }

    /** Makes no lookup, given a numeric address. */
    private static InetAddress literal(String address) {
        try {
            return InetAddress.getByName(address);
        } catch (UnknownHostException e) {
            throw refusal(SubscriptionCode.CALLBACK_URL_MALFORMED, "callback_url has an address that is not valid.");
        }
    }

    private static Problem refusal(SubscriptionCode code, String detail) {
        return new Problem(code, "callback_url", detail);
    }

    private static Problem malformed() {
        return refusal(
                SubscriptionCode.CALLBACK_URL_MALFORMED,
                "callback_url must be a URL such as https://example.com/hook, of at most " + MAX_URL_CHARACTERS
                        + " characters.");
    }
}
