package dev.windrow.connectors.s3;

import com.google.common.collect.Lists;
import dev.windrow.connectors.s3.ObjectCache.Known;
import dev.windrow.connectors.s3.ObjectCache.Piece;
import dev.windrow.table.storage.RequestCounts.Kind;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.s3a.impl.PutObjectOptions;
import org.apache.hadoop.util.functional.CallableRaisingIOE;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.DeleteObjectRequest;
import software.amazon.awssdk.services.s3.model.DeleteObjectsRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * The requests that read, write and delete whole objects.
 *
 * <p>When a conditional write lands and its reply is lost, the retry is refused because of that
 * very write. The content cannot tell who wrote an object, since Hudi's inflight file is as empty
 * as Windrow's. So each write carries a random id in the object's metadata.
 */
record S3Objects(S3Sender sender) {
  private static final int RANGE_NOT_SATISFIABLE = 416;

  Optional<ObjectHead> head(String key) throws IOException {
    Optional<ObjectHead> head =
        sender
            .unlessMissing(
                Kind.HEAD,
                key,
                () ->
                    bucket()
                        .client
                        .headObject(bucket().requests.newHeadObjectRequestBuilder(key).build()))
            .map(
                object ->
                    new ObjectHead(
                        object.contentLength(),
                        object.lastModified(),
                        object.eTag(),
                        object.metadata()));
    bucket().cache.noteTag(key, head.map(ObjectHead::tag).orElse(""));
    return head;
  }

  boolean exists(String key) throws IOException {
    return head(key).isPresent();
  }

  /** Whether the object that has this key now was made by this write. */
  boolean isWrittenBy(String key, UUID write) throws IOException {
    return head(key).filter(object -> object.isWrittenBy(write)).isPresent();
  }

  /** The whole object as one piece. */
  Optional<Known> get(String key) throws IOException {
    return sender.unlessMissing(Kind.GET, key, () -> fetch(key, null));
  }

  /** The object's last bytes as one piece. The same request tells its length. */
  Optional<Known> getEnd(String key, int count) throws IOException {
    return sender.unlessMissing(
        Kind.GET,
        key,
        () -> {
          try {
            return fetch(key, "bytes=-" + count);
          } catch (S3Exception refused) {
            if (refused.statusCode() != RANGE_NOT_SATISFIABLE) {
              throw refused;
            }
            return fetch(key, null); // An empty object has no last byte.
          }
        });
  }

  /** Reads a range that is not empty, from the version of an object that the head describes. */
  void read(String key, ObjectHead head, long position, byte[] target, int offset, int count)
      throws IOException {
    Optional<Boolean> isSame =
        sender.unlessMissing(
            Kind.GET,
            key,
            () -> {
              try (ResponseInputStream<GetObjectResponse> in =
                  open(key, S3Sender.range(position, count))) {
                fill(in, target, offset, count);
                return head.hasTag(in.response().eTag());
              }
            });
    if (!isSame.orElse(false)) {
      bucket().cache.forget(key);
      throw isSame.isEmpty()
          ? new FileNotFoundException(key)
          : new IOException("it was replaced while it was read");
    }
  }

  /**
   * Writes an object if it has the expected entity tag, or is absent where none is expected.
   *
   * @return false if the last try was refused; {@link #isWrittenBy} tells if an earlier one landed
   */
  boolean putIf(String key, Optional<String> expected, byte[] content, UUID write)
      throws IOException {
    PutObjectRequest.Builder put =
        newPut(key, content.length, Map.of(ObjectHead.WRITE_ID, write.toString()));
    expected.ifPresentOrElse(put::ifMatch, () -> put.ifNoneMatch("*"));
    return change(
        Kind.PUT,
        List.of(key),
        () ->
            S3Sender.isAccepted(
                () -> bucket().client.putObject(put.build(), body(content, content.length))));
  }

  /** Creates or replaces an object with the start of an array. */
  void put(String key, byte[] content, int length, Map<String, String> metadata)
      throws IOException {
    PutObjectRequest put = newPut(key, length, metadata).build();
    change(Kind.PUT, List.of(key), () -> bucket().client.putObject(put, body(content, length)));
  }

  /** Deletes in bulk, and in any order. */
  void delete(List<String> keys) throws IOException {
    sender.each(Lists.partition(keys, bucket().keysPerDelete), this::deleteTogether);
  }

  /** A request's body, which is counted when it is made and is not copied. */
  RequestBody body(byte[] content, int length) {
    sender.counts().addBytes(Kind.PUT, length);
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(content, 0, length), length, "application/octet-stream");
  }

  private int deleteTogether(List<String> keys) throws IOException {
    if (keys.size() == 1) {
      DeleteObjectRequest delete =
          bucket().requests.newDeleteObjectRequestBuilder(keys.get(0)).build();
      change(Kind.DELETE, keys, () -> bucket().client.deleteObject(delete));
      return 1;
    }
    DeleteObjectsRequest delete =
        bucket()
            .requests
            .newBulkDeleteRequestBuilder(
                keys.stream().map(key -> ObjectIdentifier.builder().key(key).build()).toList())
            .build();
    // The answer to a bulk is 200 whatever became of its keys. Alone, each is retried or explained.
    for (S3Error error :
        change(Kind.DELETE, keys, () -> bucket().client.deleteObjects(delete)).errors()) {
      deleteTogether(List.of(error.key()));
    }
    return keys.size();
  }

  private <T> T change(Kind kind, List<String> keys, CallableRaisingIOE<T> request)
      throws IOException {
    try {
      return sender.send(kind, keys.get(0), request);
    } finally {
      keys.forEach(bucket().cache::forget);
    }
  }

  private PutObjectRequest.Builder newPut(String key, int length, Map<String, String> metadata) {
    return bucket()
        .requests
        .newPutObjectRequestBuilder(key, PutObjectOptions.defaultOptions(), length, false)
        .metadata(metadata);
  }

  private Known fetch(String key, @Nullable String range) throws IOException {
    try (ResponseInputStream<GetObjectResponse> in = open(key, range)) {
      GetObjectResponse answer = in.response();
      byte[] bytes = new byte[Math.toIntExact(answer.contentLength())];
      fill(in, bytes, 0, bytes.length);
      String span = answer.contentRange();
      long length =
          span == null ? bytes.length : Long.parseLong(span.substring(span.indexOf('/') + 1));
      return new Known(
          new ObjectHead(length, answer.lastModified(), answer.eTag(), answer.metadata()),
          List.of(new Piece(length - bytes.length, bytes)));
    }
  }

  private ResponseInputStream<GetObjectResponse> open(String key, @Nullable String range) {
    return bucket()
        .client
        .getObject(bucket().requests.newGetObjectRequestBuilder(key).range(range).build());
  }

  private void fill(InputStream in, byte[] target, int offset, int count) throws IOException {
    if (in.readNBytes(target, offset, count) < count) {
      throw new EOFException("the answer ended early");
    }
    sender.counts().addBytes(Kind.GET, count);
  }

  private S3Bucket bucket() {
    return sender.bucket();
  }
}
