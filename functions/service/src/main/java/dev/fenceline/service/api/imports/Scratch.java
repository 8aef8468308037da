package dev.fenceline.service.api.imports;

import static java.util.Objects.requireNonNull;

import dev.fenceline.formats.value.Ids;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.ServiceClock;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Folders of blobs that an import keeps between requests. Opening a new one clears away every owner's that are over a
 * day old, and the owner's own oldest, so that abandoned imports cannot fill the store.
 */
final class Scratch {
    static final int FOLDERS_PER_OWNER = 4;

    private static final Duration LIFETIME = Duration.ofDays(1);
    private static final Pattern FOLDER_ID = Pattern.compile("[\\w-]{8,64}");

    /** An empty blob, whose name gives the folder's age to a listing. */
    private static final String STAMP = "opened-";

    private final String root;
    private final BlobStore blobs;
    private final ServiceClock clock;

    final class Folder {
        private final String ownerPrefix;
        private final String prefix;

        private Folder(String ownerPrefix, String id) {
            this.ownerPrefix = ownerPrefix;
            prefix = ownerPrefix + id + "/";
        }

        /** Call before writing to it. Returns the names that it holds. */
        List<String> open() {
            List<String> names = names();
            if (names.isEmpty()) {
                makeRoom(ownerPrefix);
                put(STAMP + clock.nowMillis(), new byte[0]);
            }
            return names;
        }

        List<String> names() {
            return blobs.list(prefix).stream()
                    .map(name -> name.substring(prefix.length()))
                    .toList();
        }

        void put(String name, byte[] bytes) {
            blobs.put(prefix + name, bytes);
        }

        byte[] get(String name) {
            return blobs.get(prefix + name)
                    .orElseThrow(() -> ImportProblem.IMPORT_GONE.refusal(
                            null, "This import has ended or was cleared away. Start it again."));
        }

        void delete(String name) {
            blobs.delete(prefix + name);
        }

        void deleteAll() {
            deleteFolder(prefix);
        }
    }

    /** @param kind keeps one use's folders from pushing out another's */
    Scratch(String kind, BlobStore blobs, ServiceClock clock) {
        this.root = "imports/" + kind + "/";
        this.blobs = blobs;
        this.clock = clock;
    }

    /** @param field that the id came in */
    Folder folder(String owner, String field, String id) {
        if (!FOLDER_ID.matcher(id).matches()) {
            throw ImportProblem.INVALID_UPLOAD.refusal(field, field + " must be 8 to 64 letters, digits, '-' or '_'.");
        }
        return new Folder(root + Ids.derive(owner) + "/", id);
    }

    private void makeRoom(String ownerPrefix) {
        Map<String, Long> openedMillis = new HashMap<>();
        for (String name : blobs.list(root)) {
            int start = name.lastIndexOf('/') + 1;
            if (name.startsWith(STAMP, start)) {
                openedMillis.put(name.substring(0, start), Long.parseLong(name.substring(start + STAMP.length())));
            }
        }
        List<String> newestFirst = openedMillis.keySet().stream()
                .sorted(Comparator.<String, Long>comparing(folder -> requireNonNull(openedMillis.get(folder)))
                        .reversed())
                .toList();
        int kept = 0;
        for (String folder : newestFirst) {
            boolean expired = requireNonNull(openedMillis.get(folder)) < clock.nowMillis() - LIFETIME.toMillis();
            if (expired || (folder.startsWith(ownerPrefix) && ++kept >= FOLDERS_PER_OWNER)) {
                deleteFolder(folder);
            }
        }
    }

    /** The stamp goes last, so that a failure leaves the rest to be found again. */
    private void deleteFolder(String prefix) {
        blobs.list(prefix).stream()
                .sorted(Comparator.comparing(name -> name.startsWith(prefix + STAMP)))
                .forEachOrdered(blobs::delete);
    }
}
