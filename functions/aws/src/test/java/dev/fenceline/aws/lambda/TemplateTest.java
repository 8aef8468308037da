package dev.fenceline.aws.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.store.LargeStates;
import dev.fenceline.aws.testing.Checkout;
import dev.fenceline.aws.testing.DeployedFunction;
import dev.fenceline.aws.testing.Deployment;
import dev.fenceline.aws.testing.Template;
import dev.fenceline.formats.value.Json;
import dev.fenceline.service.port.Metric;
import dev.fenceline.service.settings.Settings;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the template and the code must agree on, as far as it shows without running them. PipelineTest has the rest. */
class TemplateTest {
    private final JsonNode template = Template.json();
    private final Deployment deployment = Deployment.DEFAULT;

    @Test
    void everyHandlerIsDeployedAndTheReverse() throws Exception {
        List<String> inCode = new ArrayList<>();
        try (Stream<Path> files = Files.list(Checkout.file("functions/aws/src/main/java/dev/fenceline/aws/lambda"))) {
            for (Path file : files.filter(each -> each.toString().endsWith("Handler.java"))
                    .toList()) {
                Class<?> type = Class.forName(getClass().getPackageName() + "."
                        + file.getFileName().toString().replace(".java", ""));
                if (!Modifier.isAbstract(type.getModifiers())) {
                    inCode.add(type.getConstructor().getName());
                }
            }
        }
        assertThat(deployment.functions()).map(DeployedFunction::handler).containsExactlyInAnyOrderElementsOf(inCode);
    }

    @Test
    void variablesAndOutputsNameTheRightResources() {
        for (Resource resource : Resource.values()) {
            assertThat(template.at("/Outputs/" + resource.output() + "/Value/Ref")
                            .asText())
                    .isEqualTo(resource.output());
            assertThat(template.findValues(resource.variable()))
                    .allMatch(value -> value.get("Ref").asText().equals(resource.output()));
        }
    }

    @Test
    void theDefaultsAreTheServices() {
        for (DeployedFunction function : deployment.functions()) {
            assertThat(Settings.fromEnvironment(
                            name -> function.variables().required(name).asText()))
                    .as(function.name())
                    .isEqualTo(Settings.DEFAULTS);
        }
    }

    @Test
    void eachFunctionHasOneNarrowPolicy() {
        assertThat(deployment.functions()).map(DeployedFunction::role).doesNotHaveDuplicates();
        for (DeployedFunction function : deployment.functions()) {
            assertThat(function.role().get("Policies")).hasSize(1);
            assertThat(function.role().has("ManagedPolicyArns")).isFalse();
            assertThat(function.grants())
                    .noneMatch(grant -> grant.action().matches(".*(\\*|Scan)"))
                    .allMatch(grant ->
                            grant.resource().isObject() || grant.action().endsWith(":ListStreams"));
        }
    }

    @Test
    void timeoutsFitTheirEventSources() {
        DeployedFunction send = deployment.function("Send");
        assertThat(send.timeoutSeconds()).isGreaterThanOrEqualTo(2 * (int) FifoBatch.TIME_PER_MESSAGE.toSeconds());
        assertThat(deployment.mappings())
                .filteredOn(mapping -> send.isNamedBy(mapping.get("FunctionName")))
                .map(mapping -> deployment.target(mapping.get("EventSourceArn")))
                .hasSize(2)
                .allMatch(queue -> queue.get("VisibilityTimeout").asInt() >= 6 * send.timeoutSeconds());
        JsonNode deliveries = Template.resources("AWS::SQS::Queue").get("DeliveryQueue");
        assertThat(deliveries.get("VisibilityTimeout").asInt()
                        * deliveries.at("/RedrivePolicy/maxReceiveCount").asInt())
                .as("a message that always crashes is dead-lettered before it expires")
                .isLessThan(deliveries.get("MessageRetentionPeriod").asInt());
        assertThat(Stream.of("Ingest", "Admin").map(deployment::function))
                .allMatch(function -> function.timeoutSeconds() < 30);
    }

    @Test
    void aThrottledTimerDoesNotPileUp() {
        assertThat(deployment.functions())
                .filteredOn(function -> function.schedules().stream()
                        .anyMatch(
                                rule -> rule.get("ScheduleExpression").asText().equals("rate(1 minute)")))
                .isNotEmpty()
                .allSatisfy(function -> assertThat(function.maxEventAgeSeconds())
                        .as(function.name())
                        .contains(60));
    }

    @Test
    void mappingsSkipNothingAndReportPartialFailures() {
        List<JsonNode> streams = deployment.mappings().stream()
                .filter(mapping -> mapping.has("StartingPosition"))
                .toList();
        assertThat(streams).isNotEmpty().allSatisfy(mapping -> {
            assertThat(mapping.get("StartingPosition").asText()).isEqualTo("TRIM_HORIZON");
            assertThat(mapping.has("MaximumRetryAttempts")).isFalse();
            assertThat(mapping.get("MaximumRecordAgeInSeconds").asInt()).isBetween(20 * 3600, 23 * 3600);
            assertThat(mapping.at("/DestinationConfig/OnFailure/Destination/Fn::GetAtt/0")
                            .asText())
                    .isEqualTo(Resource.FAILED_BATCH_BUCKET.output());
        });
        assertThat(deployment.mappings())
                .allMatch(mapping ->
                        mapping.at("/FunctionResponseTypes/0").asText().equals("ReportBatchItemFailures"));
    }

    @Test
    void dataIsRecoverableAndKept() {
        assertThat(Template.resources("AWS::DynamoDB::Table").values())
                .allMatch(table -> table.at("/PointInTimeRecoverySpecification/PointInTimeRecoveryEnabled")
                        .asBoolean());
        JsonNode bucket = Template.resources("AWS::S3::Bucket").get("DataBucket");
        assertThat(bucket.at("/VersioningConfiguration/Status").asText()).isEqualTo("Enabled");
        assertThat(bucket.findValue("NoncurrentDays").asInt()).isGreaterThan(35);
        assertThat(template.get("Resources"))
                .filteredOn(resource -> resource.get("Type").asText().matches(".*::(Table|Bucket)"))
                .allMatch(resource ->
                        resource.at("/DeletionPolicy/Fn::If/1").asText().equals("Retain"));
    }

    @Test
    void nothingAsksForWhatAFirstDeployLacks() {
        assertThat(template.toString()).doesNotContain("RetainExceptOnCreate", "ReservedConcurrent");
    }

    @Test
    void everyTableSpellsOutThatItUsesDynamoDbsOwnKey() {
        Template.resources("AWS::DynamoDB::Table")
                .forEach((id, table) -> assertThat(
                                table.at("/SSESpecification/SSEEnabled").asText())
                        .as("%s needs SSESpecification: {SSEEnabled: false}", id)
                        .isEqualTo("false"));
    }

    @Test
    void aWriterGoesLiveAfterItsReader() {
        Map.of(
                        "Ingest",
                        "Evaluate",
                        "Admin",
                        "Evaluate",
                        "Sweep",
                        "Evaluate",
                        "Evaluate",
                        "Dispatch",
                        "Dispatch",
                        "Send")
                .forEach((writer, reader) -> assertThat(template.at("/Resources/" + writer + "Function/DependsOn")
                                .asText())
                        .isEqualTo(reader + "FunctionAliaslive"));
    }

    @Test
    void everyAlarmNotifiesTheStacksOwnTopic() {
        assertThat(Template.resources("AWS::CloudWatch::Alarm").values())
                .flatMap(alarm -> List.of(alarm.at("/AlarmActions/Fn::If/1"), alarm.at("/AlarmActions/Fn::If/2")))
                .allMatch(topics -> topics.findValuesAsText("Ref").contains("AlarmTopic"));
    }

    @Test
    void aStateIsCollectedOnlyWhenItsWriterMustHaveEnded() {
        assertThat(LargeStates.GRACE.toSeconds())
                .isGreaterThan(2L * deployment.function("Evaluate").timeoutSeconds());
    }

    @Test
    void theAccessLogHoldsNoPathQueryOrHeader() {
        String format = template.at("/Resources/Api/Properties/AccessLogSettings/Format")
                .asText();

        assertThat(matches("(?<=\\$)[\\w.]+", format))
                .contains("context.requestId")
                .isSubsetOf(
                        "context.requestId",
                        "context.identity.sourceIp",
                        "context.httpMethod",
                        "context.routeKey",
                        "context.status",
                        "context.integration.status",
                        "context.responseLatency");
    }

    @Test
    void theDashboardShowsEveryMetricAndAlarmsWatchRealOnes() throws IOException {
        List<String> logged =
                Stream.of(Metric.values()).map(LogTelemetry::nameOf).toList();
        JsonNode dashboard = Json.MAPPER.readTree(template.at("/Resources/Dashboard/Properties/DashboardBody/Fn::Sub")
                .asText());

        assertThat(matches("(?<=\"Fenceline\",\")\\w+", dashboard.toString())).hasSameElementsAs(logged);
        assertThat(Template.resources("AWS::CloudWatch::Alarm").values())
                .filteredOn(alarm -> alarm.path("Namespace").asText().equals("Fenceline"))
                .map(alarm -> alarm.get("MetricName").asText())
                .contains("records_parked", "enters_skipped")
                .isSubsetOf(logged);
    }

    @Test
    void theManualExplainsEveryAlarmAndParameter() throws IOException {
        assertThat(Files.readString(Checkout.file("docs/operations.md")))
                .contains(Template.resources("AWS::CloudWatch::Alarm").keySet());
        assertThat(Files.readString(Checkout.file("docs/deploy.md")))
                .contains(template.get("Parameters")
                        .propertyStream()
                        .map(entry -> entry.getKey())
                        .toList());
    }

    private static List<String> matches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
