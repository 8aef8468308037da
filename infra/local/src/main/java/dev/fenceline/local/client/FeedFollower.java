package dev.fenceline.local.client;

import static dev.fenceline.local.client.ServiceClient.with;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.formats.value.Limits;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.port.ServiceClock;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows the feed. Its cursor is saved only once a page has been printed, so a stop can repeat events but lose none. */
record FeedFollower(ServiceClient client, @Nullable Path cursorFile, PrintWriter err) {
    private static final long POLL_MILLIS = 1_000;
    private static final long RETRY_MILLIS = 5_000;

    /**
     * @param stopsWhenCaughtUp otherwise it waits for more, and through outages
     * @param flush fails unless all that was printed has been written
     */
    void follow(String target, long most, boolean stopsWhenCaughtUp, Consumer<JsonNode> print, Runnable flush) {
        String cursor = savedCursor();
        boolean isAnswered = false;
        long left = most;
        while (left > 0 && !Thread.currentThread().isInterrupted()) {
            String request = with(with(target, "limit", Math.min(left, Limits.PAGE_ITEMS)), "cursor", cursor);
            JsonNode page = isAnswered && !stopsWhenCaughtUp ? getPatiently(request) : client.call("GET", request);
            if (!page.path("items").isArray() || !page.path("next").isTextual()) {
                throw client.notTheApi();
            }
            isAnswered = true;
            page.path("items").forEach(print);
            left -= page.path("items").size();
            flush.run();
            cursor = page.path("next").textValue();
            save(cursor);
            if (page.path("caught_up").asBoolean() && left > 0) {
                if (stopsWhenCaughtUp) {
                    return;
                }
                ServiceClock.SYSTEM.sleep(POLL_MILLIS);
            }
        }
    }

    private JsonNode getPatiently(String request) {
        for (boolean isTold = false; ; isTold = true) {
            try {
                return client.call("GET", request);
            } catch (ServiceFailure failure) {
                boolean mayPass = failure.isUncertain() || failure.status() == 429;
                if (!mayPass || Thread.currentThread().isInterrupted()) {
                    throw failure;
                }
                if (!isTold) {
                    err.println(failure.getMessage() + " Trying again until it answers.");
                    err.flush();
                }
                ServiceClock.SYSTEM.sleep(RETRY_MILLIS);
            }
        }
    }

    private @Nullable String savedCursor() {
        if (cursorFile == null) {
            return null;
        }
        try {
            String cursor = Files.readString(cursorFile).strip();
            if (!cursor.matches("[\\w-]*")) {
                throw Problem.invalid(null, cursorFile + " holds something other than a cursor.");
            }
            return cursor.isEmpty() ? null : cursor;
        } catch (NoSuchFileException e) {
            return null;
        } catch (IOException e) {
            throw Problem.invalid(null, "Cannot read a cursor from " + cursorFile + ": " + e.getMessage() + ".");
        }
    }

    private void save(String cursor) {
        if (cursorFile == null) {
            return;
        }
        Path draft = cursorFile.resolveSibling(cursorFile.getFileName() + ".new");
        try {
            Files.writeString(
                    draft,
                    cursor + "\n",
                    UTF_8,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.SYNC);
            Files.move(draft, cursorFile, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw Problem.invalid(
                    null, "Cannot save the cursor in " + cursorFile + ". Check its folder and permissions.");
        }
    }
}
