package dev.windrow.connectors.s3;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.s3a.Constants;
import org.apache.hadoop.fs.s3a.Invoker;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.fs.s3a.S3ARetryPolicy;
import org.apache.hadoop.fs.s3a.api.RequestFactory;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * What all tables of one bucket share. S3A only builds the client and the requests, which so have
 * its endpoint, credentials, encryption and retries.
 */
final class S3Bucket {
  private static final Map<S3AFileSystem, S3Bucket> OPEN = new ConcurrentHashMap<>();
  private static final int LONGEST_PAGE = 1_000;
  private static final long SMALLEST_PART_BYTES = 5 << 20;
  private static final long USUAL_PART_BYTES = 8 << 20;

  final String name;
  final S3Client client;
  final RequestFactory requests;
  final Invoker retries;
  final long pauseMillis;
  final int keysPerPage;
  final int keysPerDelete;
  final int partBytes;
  final int parallelRequests;
  final ObjectCache cache = new ObjectCache();

  /** One permit for each part that may wait in memory for its upload. */
  final Semaphore partsInFlight;

  volatile boolean hasPassedProbe;

  private S3Bucket(S3AFileSystem files) {
    Configuration settings = files.getConf();
    name = files.getBucket();
    client = files.getS3AInternals().getAmazonS3Client("Windrow sends its own requests");
    requests = files.getRequestFactory();
    retries = new Invoker(new S3ARetryPolicy(settings), Invoker.NO_OP);
    pauseMillis =
        settings.getTimeDuration(
            Constants.RETRY_THROTTLE_INTERVAL,
            Constants.RETRY_THROTTLE_INTERVAL_DEFAULT,
            TimeUnit.MILLISECONDS);
    keysPerPage = Math.min(LONGEST_PAGE, settings.getInt(Constants.MAX_PAGING_KEYS, LONGEST_PAGE));
    keysPerDelete =
        settings.getBoolean(Constants.ENABLE_MULTI_DELETE, true)
            ? settings.getInt(Constants.BULK_DELETE_PAGE_SIZE, LONGEST_PAGE)
            : 1;
    parallelRequests =
        S3Storage.PARALLEL_REQUESTS
            .parser()
            .apply(
                settings.getTrimmed(
                    S3Storage.PARALLEL_REQUESTS.key(), S3Storage.PARALLEL_REQUESTS.defaultText()));
    long heap = Math.min(Runtime.getRuntime().maxMemory(), 64L << 30);
    long wanted = settings.getLongBytes(Constants.MULTIPART_SIZE, USUAL_PART_BYTES);
    partBytes =
        (int)
            Math.max(SMALLEST_PART_BYTES, Math.min(wanted, Math.max(USUAL_PART_BYTES, heap / 64)));
    partsInFlight =
        new Semaphore((int) Math.min(parallelRequests, Math.max(2, heap / 16 / partBytes)));
  }

  static S3Bucket of(S3AFileSystem files) {
    return OPEN.computeIfAbsent(files, S3Bucket::new);
  }
}
