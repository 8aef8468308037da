package dev.fenceline.local.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.aws.testing.Deployment;
import dev.fenceline.aws.testing.Template;
import dev.fenceline.local.stack.AccountQuotas;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QuotaChecksTest {
    @Test
    void theDefaultsAreTheTemplates() {
        Demand.DEFAULTS.forEach((name, value) -> assertThat(
                        Template.json().at("/Parameters/" + name + "/Default").asText())
                .as(name)
                .isEqualTo(value));
    }

    @Test
    void theDefaultsDeployToANewAccountInTheRegionsThatAllowLeast() {
        QuotaChecks defaults = checks(Map.of());

        assertThat(defaults.gateway(new AccountQuotas.Gateway(2500, 1250)).line())
                .startsWith("ok");
        assertThat(defaults.lambda(10).line()).startsWith("warning").contains("Concurrent executions");
    }

    @Test
    void theDemandCountsEveryMappingAndTimerOfTheTemplate() {
        Map<String, String> parameters =
                Map.of("StreamMode", "PROVISIONED", "StreamShards", "3", "BatchesPerShard", "5", "MaxSenders", "7");
        Deployment deployment = Deployment.of(parameters);

        int ofMappings = deployment.mappings().stream()
                .mapToInt(mapping -> mapping.has("ParallelizationFactor")
                        ? 3 * mapping.get("ParallelizationFactor").asInt()
                        : mapping.requiredAt("/ScalingConfig/MaximumConcurrency")
                                .asInt())
                .sum();
        long timers = deployment.resources("AWS::Events::Rule").values().stream()
                .filter(rule -> rule.get("ScheduleExpression").asText().equals("rate(1 minute)"))
                .count();

        assertThat(Demand.of(parameters).pipelineConcurrency()).isEqualTo(ofMappings + timers);
    }

    @Test
    void thePipelineMustLeaveRoomForTheApi() {
        assertThat(checks(Map.of()).lambda(17).line()).startsWith("warning").contains("up to 17");
        assertThat(checks(Map.of()).lambda(18).line()).startsWith("ok");
    }

    @Test
    void sendersMustLeaveRoomAndShouldUseWhatThereIs() {
        assertThat(checks(Map.of("MaxSenders", "200")).lambda(10).line())
                .startsWith("failed")
                .contains("MaxSenders=5 ");
        assertThat(checks(Map.of()).lambda(1000).line()).startsWith("warning").endsWith("MaxSenders=200.");
        assertThat(checks(Map.of("MaxSenders", "200")).lambda(1000).line()).startsWith("ok");
    }

    @Test
    void aNewAccountMayRefuseMuchMemory() {
        assertThat(checks(Map.of("FenceMemoryMegabytes", "4096")).lambda(50).line())
                .startsWith("warning")
                .contains("3008");
    }

    @Test
    void aThrottleOverTheQuotaIsNamed() {
        assertThat(checks(Map.of("ApiBurstRequests", "2000"))
                        .gateway(new AccountQuotas.Gateway(2500, 1250))
                        .line())
                .startsWith("failed")
                .endsWith("Set ApiBurstRequests=1250.");
    }

    @Test
    void theStreamNeedsRoomOfItsOwnKind() {
        var onlyShards = new AccountQuotas.Streams(0, 100);

        assertThat(checks(Map.of()).kinesis(onlyShards).line()).startsWith("failed");
        assertThat(checks(Map.of("StreamMode", "PROVISIONED", "StreamShards", "100"))
                        .kinesis(onlyShards)
                        .line())
                .startsWith("ok");
        assertThat(checks(Map.of("StreamMode", "PROVISIONED", "StreamShards", "101"))
                        .kinesis(onlyShards)
                        .line())
                .startsWith("failed");
    }

    private static QuotaChecks checks(Map<String, String> parameters) {
        return new QuotaChecks(Demand.of(parameters));
    }
}
