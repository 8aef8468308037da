package dev.fenceline.aws.lambda;

/** Serves the console, and every route that takes no pings. */
public final class AdminHandler extends HttpHandler {
    public AdminHandler() {
        this(Wiring.inLambda());
    }

    public AdminHandler(Wiring wiring) {
        super(wiring, wiring.service().adminApi());
    }
}
