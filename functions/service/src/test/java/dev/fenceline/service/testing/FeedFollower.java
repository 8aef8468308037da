package dev.fenceline.service.testing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A reader of the feed, which keeps its cursor and all that it was given. */
public final class FeedFollower {
    public final List<JsonNode> events = new ArrayList<>();
    public String cursor = "";

    private final String target;

    public FeedFollower(String query) {
        target = "/events/feed?" + query + "&cursor=";
    }

    public String nextTarget() {
        return target + cursor;
    }

    /** Returns whether it has caught up. */
    public boolean take(JsonNode page) {
        page.get("items").forEach(events::add);
        cursor = page.get("next").textValue();
        return page.get("caught_up").booleanValue();
    }

    /** Returns the new events. */
    public List<JsonNode> catchUp(Function<String, JsonNode> get) {
        int before = events.size();
        boolean isCaughtUp = false;
        while (!isCaughtUp) {
            isCaughtUp = take(get.apply(nextTarget()));
        }
        return List.copyOf(events.subList(before, events.size()));
    }
}
