package dev.windrow.connectors.s3;

import dev.windrow.table.storage.RequestCounts.Kind;
import dev.windrow.table.storage.StorageException.Contention;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.s3a.impl.PutObjectOptions;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.AbortMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.UploadPartCopyRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/** The requests of multipart uploads. A part is known by its entity tag. */
record S3Uploads(S3Sender sender) {
  /** An upload, whose object appears only when it is completed. */
  record Upload(String key, String id) {}

  /** If the reply is lost, an empty upload stays behind, and nobody knows its id. */
  Upload begin(String key, UUID write) throws IOException {
    CreateMultipartUploadRequest begin =
        bucket()
            .requests
            .newMultipartUploadRequestBuilder(key, null)
            // A checksum on the upload would be asked of each copied part too.
            .checksumAlgorithm((String) null)
            .metadata(Map.of(ObjectHead.WRITE_ID, write.toString()))
            .build();
    return new Upload(
        key,
        sender.send(Kind.PUT, key, () -> bucket().client.createMultipartUpload(begin).uploadId()));
  }

  /** Fills a part, numbered from 1, with the start of an array. */
  String putPart(Upload upload, int number, byte[] content, int length) throws IOException {
    UploadPartRequest part =
        UploadPartRequest.builder()
            .bucket(bucket().name)
            .key(upload.key())
            .uploadId(upload.id())
            .partNumber(number)
            .build();
    return sender.send(
        Kind.PUT,
        upload.key(),
        () -> bucket().client.uploadPart(part, new S3Objects(sender).body(content, length)).eTag());
  }

  /** Fills all parts with another object, inside the server. */
  List<String> copy(Upload upload, String source, long bytes) throws IOException {
    if (bytes == 0) {
      // Not every server copies an empty object into a part.
      return List.of(putPart(upload, 1, new byte[0], 0));
    }
    long size = bucket().partBytes;
    int parts = (int) ((bytes - 1) / size + 1);
    sender.counts().addBytes(Kind.COPY, bytes);
    // Amazon takes a range only from a source above 5 MB.
    return sender.each(
        IntStream.range(0, parts).boxed().toList(),
        index ->
            copyPart(
                upload,
                index + 1,
                source,
                parts == 1
                    ? null
                    : S3Sender.range(index * size, Math.min(size, bytes - index * size))));
  }

  /**
   * Makes the object appear, unless one has its key or the upload has ended.
   *
   * @return false if the last try was refused; the id of the write tells if an earlier one landed
   * @throws Contention at the first 409, after which Amazon wants a new upload
   */
  boolean completeIfAbsent(Upload upload, List<String> parts) throws IOException {
    return complete(completion(upload, parts).ifNoneMatch("*").build());
  }

  /** The same, but replaces an object that has the key. */
  boolean complete(Upload upload, List<String> parts) throws IOException {
    return sender.despiteContention(() -> complete(completion(upload, parts).build()));
  }

  /** Ends an upload, unless it has ended. */
  void abort(Upload upload) throws IOException {
    AbortMultipartUploadRequest abort =
        bucket().requests.newAbortMultipartUploadRequestBuilder(upload.key(), upload.id()).build();
    sender.unlessMissing(
        Kind.DELETE, upload.key(), () -> bucket().client.abortMultipartUpload(abort));
  }

  private boolean complete(CompleteMultipartUploadRequest completion) throws IOException {
    try {
      return sender.sendUnlessContended(
          Kind.PUT,
          completion.key(),
          () -> S3Sender.isAccepted(() -> bucket().client.completeMultipartUpload(completion)));
    } finally {
      bucket().cache.forget(completion.key());
    }
  }

  private CompleteMultipartUploadRequest.Builder completion(Upload upload, List<String> tags) {
    List<CompletedPart> parts =
        IntStream.range(0, tags.size())
            .mapToObj(
                index ->
                    CompletedPart.builder().partNumber(index + 1).eTag(tags.get(index)).build())
            .toList();
    return bucket()
        .requests
        .newCompleteMultipartUploadRequestBuilder(
            upload.key(), upload.id(), parts, PutObjectOptions.defaultOptions());
  }

  private String copyPart(Upload upload, int number, String source, @Nullable String range)
      throws IOException {
    UploadPartCopyRequest copy =
        UploadPartCopyRequest.builder()
            .sourceBucket(bucket().name)
            .sourceKey(source)
            .copySourceRange(range)
            .destinationBucket(bucket().name)
            .destinationKey(upload.key())
            .uploadId(upload.id())
            .partNumber(number)
            .build();
    return sender.send(
        Kind.COPY, source, () -> bucket().client.uploadPartCopy(copy).copyPartResult().eTag());
  }

  private S3Bucket bucket() {
    return sender.bucket();
  }
}
