package dev.fenceline.service.api.imports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.service.testing.ApiClient;
import dev.fenceline.service.testing.Samples;
import dev.fenceline.service.testing.TestService;
import org.junit.jupiter.api.Test;

class EmptyCellsTest {
    @Test
    void anEmptyCellClearsItsRuleAndAMissingColumnKeepsIts() {
        ApiClient api = new TestService().admin;
        api.ok(
                "POST",
                "/fences",
                Samples.fence("a", 0, "'dwell_seconds':60,'consumers':['acme'],'debounce_seconds':30"));

        api.ok("POST", "/fences/import?name=sites.csv", "id,lat,lng,radius,dwell_seconds,consumers\na,52,4,100,,\n");

        assertThat(api.get("/fences/a").get("properties").fieldNames())
                .toIterable()
                .contains("debounce_seconds")
                .doesNotContain("dwell_seconds", "consumers");
    }
}
