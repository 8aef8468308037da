package dev.fenceline.local.client;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.formats.value.Times;
import dev.fenceline.service.keys.KeyRequest;
import dev.fenceline.service.keys.Keys;
import dev.fenceline.service.keys.Scope;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fenceline keys}. */
@Command(
        name = "keys",
        header = "List, create and revoke API keys.",
        description = "With no command, it lists them.",
        subcommands = {KeysCommand.Listing.class, KeysCommand.Create.class, KeysCommand.Revoke.class},
        footer = {
            "  fenceline keys create --owner acme --stack fenceline",
            "  fenceline keys create --scope ingest --asset van-7",
            "  fenceline keys list"
        })
public final class KeysCommand extends ClientCommand {
    @Override
    void execute() {
        printItems("/keys", Long.MAX_VALUE);
    }

    @Command(
            name = "list",
            header = "Print each key's id, name, scope and expiry, one JSON object a line.",
            footer = "  fenceline keys list")
    static final class Listing extends ClientCommand {
        @Override
        void execute() {
            printItems("/keys", Long.MAX_VALUE);
        }
    }

    @Command(
            name = "create",
            header = "Create a key and print it alone. It is shown only this once.",
            description = "With --owner, it writes straight to the store, which is how an owner gets a first admin key."
                    + " Otherwise it asks the service for a key of the owner of FENCELINE_KEY.",
            footer = {
                "  fenceline keys create --owner acme --data ./fenceline-data",
                "  fenceline keys create --owner acme --stack fenceline",
                "  fenceline keys create --scope ingest --asset van-7",
                "  fenceline keys create --scope read --consumer acme --name 'Acme portal'",
                "  fenceline keys create --scope share --asset v7 --fence o41 --expires-at TIME"
            })
    static final class Create extends ClientCommand {
        /** Without nulls, which a service of an earlier release would refuse as unknown. */
        @JsonInclude(JsonInclude.Include.NON_NULL)
        private record Body(
                Scope scope,
                @Nullable String assetId,
                @Nullable String fenceId,
                @Nullable String consumer,
                @Nullable String name,
                @Nullable String expiresAt) {
            static Body of(KeyRequest key) {
                Long expiresAtMillis = key.expiresAtMillis();
                return new Body(
                        key.scope(),
                        key.assetId(),
                        key.fenceId(),
                        key.consumer(),
                        key.name(),
                        expiresAtMillis == null ? null : Times.iso(expiresAtMillis));
            }
        }

        @Option(
                names = "--scope",
                paramLabel = "SCOPE",
                description = "admin, read, ingest or share. With --owner: admin.")
        @Nullable
        Scope scope;

        @Option(names = "--asset", paramLabel = "ID", description = "Bind an ingest or share key to this asset.")
        @Nullable
        String asset;

        @Option(names = "--fence", paramLabel = "ID", description = "The fence to which a share key follows its asset.")
        @Nullable
        String fence;

        @Option(
                names = "--consumer",
                paramLabel = "ID",
                description = "Make a read key a customer's, which sees only what concerns this consumer.")
        @Nullable
        String consumer;

        @Option(names = "--name", paramLabel = "TEXT", description = "Shown in the list of keys and in the audit log.")
        @Nullable
        String name;

        @Option(
                names = "--expires-at",
                paramLabel = "TIME",
                description = "ISO 8601 (UTC without an offset) or epoch seconds. Default: never.")
        @Nullable
        String expiresAt;

        @Option(names = "--owner", paramLabel = "NAME", description = "Needs --data or --stack.")
        @Nullable
        String owner;

        @ArgGroup
        @Nullable
        StoreChoice store;

        @Override
        void execute() {
            var request = new KeyRequest(
                    requireNonNullElse(scope, Scope.ADMIN),
                    asset == null ? null : Ids.check("--asset", asset),
                    fence == null ? null : Ids.check("--fence", fence),
                    consumer == null ? null : Ids.check("--consumer", consumer),
                    name,
                    expiresAt == null ? null : Times.parse("--expires-at", expiresAt));
            if (owner != null && store != null) {
                Keys.Issued issued = store.createKey(Ids.check("--owner", owner), request);
                show(issued.key(), issued.stored().id());
            } else if (owner == null && store == null && scope != null) {
                // Not repeated, as each attempt that got through would leave a key that nobody holds.
                JsonNode issued = connection.open().callOnce("POST", "/keys", Json.bytes(Body.of(request)));
                show(issued.path("key").asText(), issued.path("id").asText());
            } else {
                throw Problem.invalid(
                        null, "Give --scope to ask a running service, or --owner with either --data or --stack.");
            }
        }

        private void show(String key, String id) {
            out().println(key);
            err().println("Created the key with the id " + id + ". It is not shown again.");
        }
    }

    @Command(
            name = "revoke",
            header = "Revoke a key. It stops working within a minute.",
            footer = "  fenceline keys revoke ID")
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Revoke extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "The key's id, from 'keys list'.")
        String id;

        @Override
        void execute() {
            if (id.startsWith("fl_")) {
                throw Problem.invalid(null, "That is a key. Give its id, which is the part between its underscores.");
            }
            connection.open().call("DELETE", ServiceClient.withId("/keys/{id}", id));
            err().println("Revoked.");
        }
    }
}
