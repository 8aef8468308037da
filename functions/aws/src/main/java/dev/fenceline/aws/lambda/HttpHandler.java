package dev.fenceline.aws.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestHandler;
import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPEvent;
import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPResponse;
import dev.fenceline.service.api.http.Api;

/** A function behind the HTTP API. */
public abstract class HttpHandler implements RequestHandler<APIGatewayV2HTTPEvent, APIGatewayV2HTTPResponse> {
    private final Wiring wiring;
    private final Gateway gateway;

    HttpHandler(Wiring wiring, Api api) {
        this.wiring = wiring;
        this.gateway = new Gateway(api);
    }

    @Override
    public APIGatewayV2HTTPResponse handleRequest(APIGatewayV2HTTPEvent event, Context context) {
        return wiring.invoke(() -> gateway.answer(event));
    }
}
