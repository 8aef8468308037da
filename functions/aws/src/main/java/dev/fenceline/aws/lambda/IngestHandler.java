package dev.fenceline.aws.lambda;

/** Takes pings, and answers once they are in the stream. */
public final class IngestHandler extends HttpHandler {
    public IngestHandler() {
        this(Wiring.inLambda());
    }

    public IngestHandler(Wiring wiring) {
        super(wiring, wiring.service().ingestApi());
    }
}
