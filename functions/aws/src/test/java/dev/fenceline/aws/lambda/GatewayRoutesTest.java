package dev.fenceline.aws.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.aws.testing.DeployedFunction;
import dev.fenceline.aws.testing.Deployment;
import dev.fenceline.service.Service;
import dev.fenceline.service.api.http.Route;
import dev.fenceline.service.settings.Settings;
import dev.fenceline.service.testing.MemoryBackend;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The API that SAM makes of the template, against the routes of the code. */
class GatewayRoutesTest {
    private final Deployment deployment = Deployment.DEFAULT;
    private final Service service = new Service(new MemoryBackend().backend(Settings.DEFAULTS), null);

    @Test
    void eachRouteAndItsPreflightReachTheFunctionThatServesIt() {
        assertServes("Ingest", service.ingestApi().routes());
        assertServes("Admin", service.adminApi().routes());
    }

    @Test
    void anUnknownPathIsAnsweredByAdmin() {
        assertReaches("Admin", "GET", "/no/such/path");
        assertReaches("Admin", "OPTIONS", "/no/such/path");
    }

    /** With a configuration, the gateway would drop the functions' own CORS headers. */
    @Test
    void theGatewayLeavesCorsToTheFunctions() {
        assertThat(deployment.resources("AWS::ApiGatewayV2::Api").values())
                .singleElement()
                .asString()
                .doesNotContain("CorsConfiguration", "x-amazon-apigateway-cors");
    }

    private void assertServes(String function, List<Route> routes) {
        assertThat(routes).isNotEmpty();
        for (Route route : routes) {
            String path = route.path().replaceAll("\\{\\w+}", "id");
            for (String method : List.of(route.method().name(), "OPTIONS")) {
                assertReaches(function, method, path);
                assertReaches(function, method, path + "/");
            }
        }
    }

    private void assertReaches(String name, String method, String path) {
        DeployedFunction function = deployment.routeOf(method, path);
        assertThat(function.name()).as("%s %s", method, path).isEqualTo(name);
        assertThat(allowedRequests(function))
                .as("the permission to invoke %s for %s %s", name, method, path)
                .anyMatch((method + path)::matches);
    }

    /** Patterns for a method and path. A star is the only wildcard, so a path parameter that SAM left in allows nothing. */
    private List<String> allowedRequests(DeployedFunction function) {
        return deployment.resources("AWS::Lambda::Permission").values().stream()
                .filter(permission -> permission.get("Principal").asText().equals("apigateway.amazonaws.com")
                        && function.isNamedBy(permission.get("FunctionName")))
                .map(permission -> permission.at("/SourceArn/Fn::Sub/0").asText())
                .map(arn -> arn.replaceFirst(".*\\$\\{__Stage__}/", ""))
                .map(request -> "\\Q" + request.replace("*", "\\E.*\\Q") + "\\E")
                .toList();
    }
}
