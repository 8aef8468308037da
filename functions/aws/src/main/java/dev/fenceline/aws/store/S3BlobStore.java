package dev.fenceline.aws.store;

import dev.fenceline.aws.sdk.Calls;
import dev.fenceline.aws.sdk.Resource;
import dev.fenceline.aws.sdk.Stack;
import dev.fenceline.service.port.BlobStore;
import dev.fenceline.service.port.StoreUnavailableException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Blobs in one bucket. A reader needs {@code s3:ListBucket}: without it, S3 denies a missing object instead of saying so. */
public final class S3BlobStore implements BlobStore {
    /** Where in its bucket Lambda puts a batch that it gave up on. */
    public static final String FAILED_BATCH_PREFIX = "aws/lambda/";

    private final Stack stack;
    private final Resource bucket;

    public S3BlobStore(Stack stack, Resource bucket) {
        this.stack = stack;
        this.bucket = bucket;
    }

    @Override
    public void put(String name, byte[] value) {
        Calls.orUnavailable(() ->
                s3().putObject(request -> request.bucket(stack.name(bucket)).key(name), RequestBody.fromBytes(value)));
    }

    @Override
    public Optional<byte[]> get(String name) {
        return read(name, null);
    }

    @Override
    public Optional<byte[]> getPart(String name, int offsetBytes, int lengthBytes) {
        return read(name, "bytes=" + offsetBytes + "-" + (offsetBytes + lengthBytes - 1));
    }

    @Override
    public List<Optional<byte[]>> getParts(List<Part> parts) {
        return Calls.inParallel(parts, part -> getPart(part.name(), part.offsetBytes(), part.lengthBytes()));
    }

    @Override
    public List<String> list(String prefix) {
        return Calls.orUnavailable(() ->
                s3()
                        .listObjectsV2Paginator(
                                request -> request.bucket(stack.name(bucket)).prefix(prefix))
                        .contents()
                        .stream()
                        .map(S3Object::key)
                        .toList());
    }

    @Override
    public void delete(String name) {
        Calls.orUnavailable(() ->
                s3().deleteObject(request -> request.bucket(stack.name(bucket)).key(name)));
    }

    private Optional<byte[]> read(String name, @Nullable String range) {
        return Calls.orUnavailable(() -> {
            try {
                return Optional.of(whole(s3().getObjectAsBytes(request ->
                        request.bucket(stack.name(bucket)).key(name).range(range))));
            } catch (NoSuchKeyException e) {
                return Optional.empty();
            }
        });
    }

    /** The JDK's client takes a broken connection for the end of the body. That must read as an outage, not as damage. */
    private static byte[] whole(ResponseBytes<GetObjectResponse> object) {
        byte[] bytes = object.asByteArrayUnsafe();
        Long promisedBytes = object.response().contentLength();
        if (promisedBytes != null && promisedBytes != bytes.length) {
            throw new StoreUnavailableException("S3's answer was cut short.");
        }
        return bytes;
    }

    private S3Client s3() {
        return stack.clients().s3();
    }
}
