package dev.fenceline.localstack;

import cloud.localstack.Localstack;
import cloud.localstack.docker.LocalstackDockerExtension;
import cloud.localstack.docker.annotation.LocalstackDockerProperties;
import dev.fenceline.aws.lambda.WholeFlow;
import dev.fenceline.aws.testing.Emulator;
import java.net.URI;
import org.junit.jupiter.api.extension.ExtendWith;

/** The flow that runs on moto, in a LocalStack container. Only the start-up differs. */
@ExtendWith(LocalstackDockerExtension.class)
@LocalstackDockerProperties(
        imageName = "localstack/localstack",
        imageTag = "4.14.0",
        services = {"cloudformation", "dynamodb", "dynamodbstreams", "kinesis", "s3", "sqs"})
class LocalStackTest extends WholeFlow {
    @Override
    protected Emulator emulator() {
        return new Emulator(URI.create("http://127.0.0.1:" + Localstack.INSTANCE.getEdgePort()));
    }
}
