package dev.fenceline.aws.testing;

import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.SdkResponse;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;

/** Makes the emulator misbehave as AWS can. */
public final class Faults implements ExecutionInterceptor {
    private volatile Consumer<SdkRequest> before;
    private volatile BiFunction<SdkRequest, SdkResponse, SdkResponse> after;

    public Faults() {
        clear();
    }

    public void clear() {
        before = request -> {};
        after = (request, response) -> response;
    }

    public <T extends SdkRequest> void before(Class<T> type, Consumer<T> action) {
        before = request -> {
            if (type.isInstance(request)) {
                action.accept(type.cast(request));
            }
        };
    }

    public <T extends SdkRequest> void refuse(Class<T> type, Predicate<T> when) {
        fail(type, when, () -> SdkClientException.create("Refused by the test."));
    }

    public <T extends SdkRequest> void throttle(Class<T> type, Predicate<T> when) {
        fail(
                type,
                when,
                () -> AwsServiceException.builder()
                        .statusCode(400)
                        .awsErrorDetails(AwsErrorDetails.builder()
                                .errorCode("ThrottlingException")
                                .build())
                        .build());
    }

    public <T extends SdkRequest> void answer(Class<T> type, BiFunction<T, SdkResponse, SdkResponse> change) {
        after = (request, response) -> type.isInstance(request) ? change.apply(type.cast(request), response) : response;
    }

    @Override
    public void beforeMarshalling(Context.BeforeMarshalling context, ExecutionAttributes attributes) {
        before.accept(context.request());
    }

    @Override
    public SdkResponse modifyResponse(Context.ModifyResponse context, ExecutionAttributes attributes) {
        return after.apply(context.request(), context.response());
    }

    private <T extends SdkRequest> void fail(Class<T> type, Predicate<T> when, Supplier<RuntimeException> failure) {
        before(type, request -> {
            if (when.test(request)) {
                throw failure.get();
            }
        });
    }
}
