package dev.fenceline.aws.testing;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.SdkResponse;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.eventbridge.model.PutEventsRequest;

/** Records the AWS calls that functions make. */
public final class CallLog {
    /** @param resource the end of an ARN, after the account; null if the request does not name one */
    public record Permission(String action, String resource) {}

    /** @param response null if the call failed */
    public record Call(String function, String service, String operation, SdkRequest request, SdkResponse response) {
        /** What IAM asks of the caller. */
        public List<Permission> permissions() {
            return switch (service) {
                case "dynamodb" ->
                    tables().map(table -> new Permission("dynamodb:" + operation, table))
                            .toList();
                case "dynamodbstreams" ->
                    List.of(new Permission(
                            "dynamodb:" + operation,
                            field("StreamArn").map(CallLog::afterAccount).orElse(null)));
                case "kinesis" ->
                    List.of(new Permission(
                            "kinesis:" + operation,
                            field("StreamName").map(name -> "stream/" + name).orElse(null)));
                case "sqs" ->
                    List.of(new Permission(
                            "sqs:" + operation.replace("Batch", ""),
                            field("QueueUrl").orElseThrow().replaceAll(".*/", "")));
                case "eventbridge" ->
                    List.of(new Permission(
                            "events:" + operation,
                            "event-bus/"
                                    + (request instanceof PutEventsRequest put
                                            ? put.entries().get(0).eventBusName()
                                            : field("Name").orElseThrow())));
                case "s3" -> bucketPermissions(field("Bucket").orElseThrow());
                default -> throw new IllegalStateException("No function should call " + service);
            };
        }

        private Stream<String> tables() {
            Stream<String> names = request instanceof BatchGetItemRequest batch
                    ? batch.requestItems().keySet().stream()
                    : field("TableName").stream();
            return names.map(name -> "table/" + name
                    + field("IndexName").map(index -> "/index/" + index).orElse(""));
        }

        /** To be told that an object is missing, a reader must be allowed to list the bucket. */
        private List<Permission> bucketPermissions(String bucket) {
            var list = new Permission("s3:ListBucket", bucket);
            var own = new Permission(
                    "s3:" + operation, bucket + "/" + field("Key").orElse(""));
            return operation.startsWith("List")
                    ? List.of(list)
                    : operation.equals("GetObject") ? List.of(own, list) : List.of(own);
        }

        private Optional<String> field(String name) {
            return request.getValueForField(name, String.class);
        }
    }

    private final ConcurrentLinkedQueue<Call> calls = new ConcurrentLinkedQueue<>();

    public static String afterAccount(String arn) {
        return arn.split(":", 6)[5];
    }

    public List<Call> calls() {
        return List.copyOf(calls);
    }

    public void clear() {
        calls.clear();
    }

    public ExecutionInterceptor recorder(String function) {
        return new ExecutionInterceptor() {
            @Override
            public void afterExecution(Context.AfterExecution context, ExecutionAttributes attributes) {
                add(attributes, context.request(), context.response());
            }

            @Override
            public void onExecutionFailure(Context.FailedExecution context, ExecutionAttributes attributes) {
                add(attributes, context.request(), null);
            }

            private void add(ExecutionAttributes attributes, SdkRequest request, SdkResponse response) {
                calls.add(new Call(
                        function,
                        attributes
                                .getAttribute(SdkExecutionAttribute.SERVICE_NAME)
                                .toLowerCase(Locale.ROOT),
                        attributes.getAttribute(SdkExecutionAttribute.OPERATION_NAME),
                        request,
                        response));
            }
        };
    }
}
