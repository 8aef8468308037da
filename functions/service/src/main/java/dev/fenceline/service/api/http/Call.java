package dev.fenceline.service.api.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fenceline.formats.value.Ids;
import dev.fenceline.formats.value.Json;
import dev.fenceline.formats.value.Problem;
import dev.fenceline.service.audit.Action;
import dev.fenceline.service.audit.AuditLog;
import dev.fenceline.service.keys.Access;
import dev.fenceline.service.keys.Caller;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A request that has been routed and authorised, as its handler sees it. Accessors throw a {@link Problem} for bad input. */
public final class Call {
    private final ApiRequest request;
    private final Map<String, String> pathParameters;
    private final @Nullable Caller caller;
    private final AuditLog audit;

    Call(ApiRequest request, Map<String, String> pathParameters, @Nullable Caller caller, AuditLog audit) {
        this.request = request;
        this.pathParameters = pathParameters;
        this.caller = caller;
        this.audit = audit;
    }

    /** Only on routes that need a key. */
    public Caller caller() {
        return requireNonNull(caller);
    }

    /** Opens all of the owner's data. A route that admits customers must go by its {@link Visibility} instead. */
    public String owner() {
        if (caller().access() instanceof Access.Customer) {
            throw new IllegalStateException("A route gave a customer key the view of an owner.");
        }
        return caller().owner();
    }

    /**
     * Does a write under its entry in the audit log. Check the request first, so that a crash leaves no entry of one that
     * would have been refused.
     *
     * @param ids of the things that it writes
     */
    public Audited audited(Action action, List<String> ids, Supplier<ApiResponse> write) {
        return new Audited(audit.record(caller().actor(), action, ids, write));
    }

    public String pathParameter(String name) {
        return requireNonNull(pathParameters.get(name));
    }

    /** The path's {@code {id}}, or, where that is "-", the query's: API Gateway cannot pass on every id in a path. */
    public String id() {
        String inPath = pathParameter("id");
        return Ids.check(
                "id",
                inPath.equals("-")
                        ? requireNonNullElse(Query.parse(request.rawQuery()).get("id"), inPath)
                        : inPath);
    }

    /**
     * The {@link #id} of a write. API Gateway cuts a path at {@code %3F}, so one that was meant for {@code a?b} can arrive
     * as one for {@code a}.
     *
     * @param anyIdStartsWith whether the owner has a thing of this kind whose id starts with a text
     */
    public String idToWrite(Predicate<String> anyIdStartsWith) {
        String id = id();
        boolean isInPath = !pathParameter("id").equals("-")
                || Query.parse(request.rawQuery()).get("id") == null;
        if (isInPath && anyIdStartsWith.test(id + "?")) {
            throw new Problem(
                    HttpProblem.AMBIGUOUS_ID,
                    "id",
                    "Another id begins with '" + id
                            + "?', so this path may have been cut short. Put - in the path, and the id in the query as ?id=");
        }
        return id;
    }

    public @Nullable String header(String lowerCaseName) {
        return request.headers().get(lowerCaseName);
    }

    public Query query() {
        Query query = Query.parse(request.rawQuery());
        return "-".equals(pathParameters.get("id")) ? query.without("id") : query;
    }

    /** The body, unzipped. */
    public byte[] body() {
        return Bodies.unpacked(request.body(), header("content-encoding"));
    }

    /** As {@link #body}, where it must be text, so that gzip without its label is not mistaken for nonsense. */
    public byte[] textBody() {
        return Bodies.requireNotZipped(body());
    }

    public ObjectNode jsonObject() {
        return Json.parseObject(textBody());
    }
}
