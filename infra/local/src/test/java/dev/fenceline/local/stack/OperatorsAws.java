package dev.fenceline.local.stack;

import dev.fenceline.aws.testing.Emulator;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Makes the emulator, with dummy credentials, the account that a command finds. */
public final class OperatorsAws implements BeforeEachCallback, AfterEachCallback {
    private final Map<String, String> sdkSettings = Map.of(
            "aws.endpointUrl", Emulator.shared().endpoint().toString(),
            "aws.region", "us-east-1",
            "aws.accessKeyId", "testing",
            "aws.secretAccessKey", "testing");

    @Override
    public void beforeEach(ExtensionContext context) {
        sdkSettings.forEach(System::setProperty);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        sdkSettings.keySet().forEach(System::clearProperty);
    }
}
