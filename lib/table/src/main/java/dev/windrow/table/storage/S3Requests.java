package dev.windrow.table.storage;

import dev.windrow.table.storage.VersionedFiles.Version;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.s3a.Invoker;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.fs.s3a.S3ARetryPolicy;
import org.apache.hadoop.fs.s3a.api.RequestFactory;
import org.apache.hadoop.fs.s3a.impl.PutObjectOptions;
import org.apache.hadoop.util.functional.CallableRaisingIOE;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * The requests that Hadoop's file API cannot express. They go through S3A's client, and so have its
 * endpoint, credentials, encryption and retries.
 */
final class S3Requests {
  private static final int NOT_FOUND = 404;
  private static final int PRECONDITION_FAILED = 412;

  /** A multipart upload, whose object appears only when it is completed. */
  record Upload(String key, String id) {}

  private final String bucket;
  private final S3Client client;
  private final RequestFactory requests;
  private final Invoker invoker;

  S3Requests(S3AFileSystem files) {
    bucket = files.getBucket();
    client = files.getS3AInternals().getAmazonS3Client("conditional writes");
    requests = files.getRequestFactory();
    invoker = new Invoker(new S3ARetryPolicy(files.getConf()), Invoker.NO_OP);
  }

  /** An object's size, or nothing if it is missing. */
  Optional<Long> size(String key) throws IOException {
    return unlessMissing(
        key,
        () -> client.headObject(requests.newHeadObjectRequestBuilder(key).build()).contentLength());
  }

  Optional<Version> get(String key) throws IOException {
    return unlessMissing(
        key,
        () -> {
          ResponseBytes<GetObjectResponse> object =
              client.getObjectAsBytes(requests.newGetObjectRequestBuilder(key).build());
          return new Version(ByteBuffer.wrap(object.asByteArrayUnsafe()), object.response().eTag());
        });
  }

  /** Reads a range that lies within the object and is not empty. */
  void read(String key, long position, byte[] target, int offset, int count) throws IOException {
    send(
        key,
        () -> {
          try (ResponseInputStream<GetObjectResponse> in =
              client.getObject(
                  requests.newGetObjectRequestBuilder(key).range(range(position, count)).build())) {
            if (in.readNBytes(target, offset, count) < count) {
              throw new EOFException("the answer ended early");
            }
            return count;
          }
        });
  }

  /** All keys that start with a prefix. */
  List<String> keys(String prefix) throws IOException {
    return send(
        prefix,
        () ->
            client
                .listObjectsV2Paginator(list -> list.bucket(bucket).prefix(prefix))
                .contents()
                .stream()
                .map(S3Object::key)
                .toList());
  }

  /** The prefixes, each ending in a slash, one level below a prefix. */
  List<String> folders(String prefix) throws IOException {
    return send(
        prefix,
        () ->
            client
                .listObjectsV2Paginator(list -> list.bucket(bucket).prefix(prefix).delimiter("/"))
                .commonPrefixes()
                .stream()
                .map(CommonPrefix::prefix)
                .toList());
  }

  /** Writes an object if it has the expected entity tag, or is absent where none is expected. */
  boolean put(String key, Optional<String> expected, byte[] content) throws IOException {
    PutObjectRequest.Builder put =
        requests.newPutObjectRequestBuilder(
            key, PutObjectOptions.defaultOptions(), content.length, false);
    expected.ifPresentOrElse(put::ifMatch, () -> put.ifNoneMatch("*"));
    return conditionally(key, () -> client.putObject(put.build(), RequestBody.fromBytes(content)));
  }

  void delete(String key) throws IOException {
    send(key, () -> client.deleteObject(requests.newDeleteObjectRequestBuilder(key).build()));
  }

  Upload beginUpload(String key) throws IOException {
    return new Upload(
        key,
        send(
            key,
            () ->
                client
                    .createMultipartUpload(
                        // A checksum on the upload would be asked of each copied part too.
                        requests
                            .newMultipartUploadRequestBuilder(key, null)
                            .checksumAlgorithm((String) null)
                            .build())
                    .uploadId()));
  }

  /** Fills a part, numbered from 1, with a range of another object, inside the server. */
  CompletedPart copyPart(Upload upload, int number, String source, long position, long count)
      throws IOException {
    String tag =
        send(
            source,
            () ->
                count == 0 // No range is empty.
                    ? client
                        .uploadPart(
                            part ->
                                part.bucket(bucket)
                                    .key(upload.key())
                                    .uploadId(upload.id())
                                    .partNumber(number),
                            RequestBody.empty())
                        .eTag()
                    : client
                        .uploadPartCopy(
                            part ->
                                part.sourceBucket(bucket)
                                    .sourceKey(source)
                                    .copySourceRange(range(position, count))
                                    .destinationBucket(bucket)
                                    .destinationKey(upload.key())
                                    .uploadId(upload.id())
                                    .partNumber(number))
                        .copyPartResult()
                        .eTag());
    return CompletedPart.builder().partNumber(number).eTag(tag).build();
  }

  /** Makes the object appear, unless one has its key or the upload was aborted. */
  boolean complete(Upload upload, List<CompletedPart> parts) throws IOException {
    return conditionally(
        upload.key(),
        () ->
            client.completeMultipartUpload(
                requests
                    .newCompleteMultipartUploadRequestBuilder(
                        upload.key(), upload.id(), parts, PutObjectOptions.defaultOptions())
                    .ifNoneMatch("*")
                    .build()));
  }

  /** Ends an upload, unless it has ended. */
  void abort(Upload upload) throws IOException {
    unlessMissing(
        upload.key(),
        () ->
            client.abortMultipartUpload(
                requests.newAbortMultipartUploadRequestBuilder(upload.key(), upload.id()).build()));
  }

  private static String range(long position, long count) {
    return "bytes=" + position + "-" + (position + count - 1);
  }

  /**
   * S3 answers 409 while another write of the key is under way. That one may yet fail, so it
   * throws.
   */
  private boolean conditionally(String key, CallableRaisingIOE<?> request) throws IOException {
    return send(
        key,
        () -> {
          try {
            request.apply();
            return true;
          } catch (S3Exception refused) {
            // A completion reports its failure in the body of a 200.
            if (refused.statusCode() == PRECONDITION_FAILED
                || "PreconditionFailed".equals(codeOf(refused))
                || isMissing(refused)) {
              return false;
            }
            throw refused;
          }
        });
  }

  private <T> Optional<T> unlessMissing(String key, CallableRaisingIOE<T> request)
      throws IOException {
    return send(
        key,
        () -> {
          try {
            return Optional.of(request.apply());
          } catch (S3Exception refused) {
            if (isMissing(refused)) {
              return Optional.empty();
            }
            throw refused;
          }
        });
  }

  private static boolean isMissing(S3Exception refused) {
    return refused.statusCode() == NOT_FOUND && !"NoSuchBucket".equals(codeOf(refused));
  }

  private static @Nullable String codeOf(S3Exception refused) {
    return refused.awsErrorDetails() == null ? null : refused.awsErrorDetails().errorCode();
  }

  private <T> T send(String key, CallableRaisingIOE<T> request) throws IOException {
    return invoker.retry("request", key, true, request);
  }
}
