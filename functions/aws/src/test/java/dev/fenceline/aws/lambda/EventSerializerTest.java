package dev.fenceline.aws.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPEvent;
import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPResponse;
import com.amazonaws.services.lambda.runtime.events.DynamodbEvent;
import com.amazonaws.services.lambda.runtime.events.KinesisEvent;
import com.amazonaws.services.lambda.runtime.events.SQSBatchResponse;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import com.amazonaws.services.lambda.runtime.events.StreamsEventResponse;
import com.amazonaws.services.lambda.runtime.serialization.events.LambdaEventSerializers;
import com.amazonaws.services.lambda.runtime.serialization.factories.JacksonFactory;
import dev.fenceline.formats.value.Json;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Holds ours against the runtime's own, on events with every member that AWS documents. */
class EventSerializerTest {
    @Test
    void readsAKinesisEvent() {
        assertReadAlike(KinesisEvent.class, """
                {"Records": [{"kinesis": {"kinesisSchemaVersion": "1.0", "partitionKey": "k", "sequenceNumber": "49",
                   "data": "AP+AQQ==", "approximateArrivalTimestamp": 1.700000000123E9, "encryptionType": "KMS"},
                  "eventSource": "aws:kinesis", "eventVersion": "1.0", "eventID": "shardId-000000000006:49",
                  "eventName": "aws:kinesis:record", "invokeIdentityArn": "role", "awsRegion": "eu-west-1",
                  "eventSourceARN": "stream", "aLaterMember": {}}]}""");
    }

    @Test
    void readsATablesChangesAndItsEvictions() {
        assertReadAlike(DynamodbEvent.class, """
                {"Records": [
                  {"eventID": "1", "eventName": "MODIFY", "eventVersion": "1.1", "eventSource": "aws:dynamodb",
                   "awsRegion": "eu-west-1", "eventSourceARN": "stream",
                   "dynamodb": {"ApproximateCreationDateTime": 1.7E9, "Keys": {"pk": {"S": "a"}},
                     "NewImage": {"pk": {"S": "a"}, "ver": {"N": "7"}, "outbox": {"B": "AP+AQQ=="}, "hasOutbox": {"S": "y"}},
                     "SequenceNumber": "111", "SizeBytes": 26, "StreamViewType": "NEW_IMAGE"}},
                  {"eventID": "2", "eventName": "REMOVE", "dynamodb": {"Keys": {"pk": {"S": "a"}}, "SequenceNumber": "222"},
                   "userIdentity": {"type": "Service", "principalId": "dynamodb.amazonaws.com"}}]}""");
    }

    @Test
    void readsAQueueEvent() {
        assertReadAlike(SQSEvent.class, """
                {"Records": [{"messageId": "m", "receiptHandle": "r", "body": "K\\u00f6ln", "md5OfBody": "5",
                  "md5OfMessageAttributes": null, "messageAttributes": {},
                  "attributes": {"ApproximateReceiveCount": "1", "SequenceNumber": "18", "MessageGroupId": "g"},
                  "eventSource": "aws:sqs", "eventSourceARN": "queue.fifo", "awsRegion": "eu-west-1"}]}""");
    }

    @Test
    void readsAnHttpEvent() {
        assertReadAlike(APIGatewayV2HTTPEvent.class, """
                {"version": "2.0", "routeKey": "$default", "rawPath": "/a b", "rawQueryString": "id=1&Id=2",
                 "cookies": ["a=b"], "headers": {"accept": "*/*"}, "queryStringParameters": {"id": "1", "Id": "2"},
                 "pathParameters": {"proxy": ""}, "stageVariables": null, "body": "AP8=", "isBase64Encoded": true,
                 "requestContext": {"accountId": "1", "apiId": "a", "domainName": "d", "domainPrefix": "d", "requestId": "r",
                   "authentication": {"clientCert": {"subjectDN": "s"}}, "routeKey": "$default", "stage": "$default",
                   "http": {"method": "POST", "path": "/a b", "protocol": "HTTP/1.1", "sourceIp": "192.0.2.1", "userAgent": ""},
                   "time": "12/Mar/2020:19:03:58 +0000", "timeEpoch": 1583348638390}}""");
    }

    @Test
    void writesEachResponse() {
        assertWrittenAlike(new StreamsEventResponse(List.of(new StreamsEventResponse.BatchItemFailure("49"))));
        assertWrittenAlike(new SQSBatchResponse(List.of(new SQSBatchResponse.BatchItemFailure("m"))));
        assertWrittenAlike(APIGatewayV2HTTPResponse.builder()
                .withStatusCode(202)
                .withHeaders(Map.of("ETag", "\"1\""))
                .withBody("AP8=")
                .withIsBase64Encoded(true)
                .build());
    }

    private static <T> void assertReadAlike(Class<T> type, String json) {
        T theirs = LambdaEventSerializers.serializerFor(type, type.getClassLoader())
                .fromJson(json);

        assertThat(new EventSerializer().<T>fromJson(json, type))
                .usingRecursiveComparison()
                .withEqualsForType(ByteBuffer::equals, ByteBuffer.class)
                .ignoringFieldsMatchingRegexes(".*approximate.*")
                .isEqualTo(theirs);
    }

    private static void assertWrittenAlike(Object response) {
        var ours = new ByteArrayOutputStream();
        var theirs = new ByteArrayOutputStream();

        new EventSerializer().toJson(response, ours, response.getClass());
        JacksonFactory.getInstance().getSerializer(Object.class).toJson(response, theirs);

        assertThat(Json.parseObject(ours.toByteArray())).isEqualTo(Json.parseObject(theirs.toByteArray()));
    }
}
