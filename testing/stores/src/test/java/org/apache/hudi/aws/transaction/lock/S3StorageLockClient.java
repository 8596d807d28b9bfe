package org.apache.hudi.aws.transaction.lock;

import dev.windrow.interop.SeaweedFs;
import java.net.URI;
import java.util.Properties;
import org.apache.hudi.client.transaction.lock.StorageLockClient;
import org.apache.hudi.client.transaction.lock.models.LockGetResult;
import org.apache.hudi.client.transaction.lock.models.LockUpsertResult;
import org.apache.hudi.client.transaction.lock.models.StorageLockData;
import org.apache.hudi.client.transaction.lock.models.StorageLockFile;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.Pair;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Stands in for the class of {@code hudi-aws} that Hudi's storage-based provider loads by this
 * name. It only carries bytes to the tests' server: the path, the format and every decision are
 * Hudi's.
 */
public final class S3StorageLockClient implements StorageLockClient {
  private final S3Client s3 = SeaweedFs.shared().client();
  private final String bucket;
  private final String key;

  public S3StorageLockClient(String owner, String lockFile, Properties settings) {
    bucket = URI.create(lockFile).getHost();
    key = URI.create(lockFile).getPath().substring(1);
  }

  @Override
  public Pair<LockUpsertResult, Option<StorageLockFile>> tryUpsertLockFile(
      StorageLockData next, Option<StorageLockFile> last) {
    PutObjectRequest.Builder put = PutObjectRequest.builder().bucket(bucket).key(key);
    put = last.isPresent() ? put.ifMatch(last.get().getVersionId()) : put.ifNoneMatch("*");
    try {
      String version =
          s3.putObject(put.build(), RequestBody.fromBytes(StorageLockFile.toByteArray(next)))
              .eTag();
      return Pair.of(LockUpsertResult.SUCCESS, Option.of(new StorageLockFile(next, version)));
    } catch (S3Exception refused) {
      if (refused.statusCode() != 412) {
        throw refused;
      }
      return Pair.of(LockUpsertResult.ACQUIRED_BY_OTHERS, Option.empty());
    }
  }

  @Override
  public Pair<LockGetResult, Option<StorageLockFile>> readCurrentLockFile() {
    try {
      ResponseBytes<GetObjectResponse> file =
          s3.getObjectAsBytes(get -> get.bucket(bucket).key(key));
      return Pair.of(
          LockGetResult.SUCCESS,
          Option.of(
              StorageLockFile.createFromStream(file.asInputStream(), file.response().eTag())));
    } catch (NoSuchKeyException missing) {
      return Pair.of(LockGetResult.NOT_EXISTS, Option.empty());
    }
  }

  /** Only Hudi's audit of locks reads and writes other objects, and it is off. */
  @Override
  public Option<String> readObject(String path, boolean checkFirst) {
    return Option.empty();
  }

  @Override
  public boolean writeObject(String path, String content) {
    return false;
  }

  @Override
  public void close() {}
}
