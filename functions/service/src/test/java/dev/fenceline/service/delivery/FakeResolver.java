package dev.fenceline.service.delivery;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hc.client5.http.DnsResolver;

/** Gives its answers in turn, and then the last one for ever. */
final class FakeResolver implements DnsResolver {
    private final List<List<String>> answers;
    private int lookups;

    FakeResolver(List<List<String>> answers) {
        this.answers = answers;
    }

    @Override
    public InetAddress[] resolve(String host) throws UnknownHostException {
        List<InetAddress> addresses = new ArrayList<>();
        for (String literal : answers.get(Math.min(lookups++, answers.size() - 1))) {
            addresses.add(InetAddress.getByName(literal));
        }
        return addresses.toArray(InetAddress[]::new);
    }

    @Override
    public String resolveCanonicalHostname(String host) {
        return host;
    }

    int lookups() {
        return lookups;
    }
}
