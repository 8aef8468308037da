package dev.fenceline.aws.store;

import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.service.Backend;
import dev.fenceline.service.port.ServiceClock;
import dev.fenceline.service.port.Telemetry;
import dev.fenceline.service.settings.Settings;

/** Puts the adapters together. */
public final class AwsBackend {
    private AwsBackend() {}

    /** @param eventBusName empty for none */
    public static Backend of(
            Stack stack, Telemetry telemetry, Settings settings, ServiceClock clock, String eventBusName) {
        Backend backend = of(stack, telemetry, settings, clock);
        return eventBusName.isEmpty()
                ? backend
                : backend.withEventBus(new EventBridgeBus(stack.clients(), eventBusName, clock, telemetry));
    }

    /** Calls nothing and builds no client. */
    public static Backend of(Stack stack, Telemetry telemetry, Settings settings, ServiceClock clock) {
        var rows = new DynamoRowStore(stack);
        return new Backend(
                new KinesisRecordStream(stack, telemetry),
                new DynamoAssetStore(stack, telemetry, clock),
                rows,
                new S3BlobStore(stack, Resource.DATA_BUCKET),
                new SqsDeliveryQueue(stack),
                telemetry,
                clock,
                settings,
                new StackDowntime(rows, clock));
    }
}
