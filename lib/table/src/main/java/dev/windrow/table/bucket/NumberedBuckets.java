package dev.windrow.table.bucket;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** The simple engine's buckets, whose numbers fill the first eight characters of their file ids. */
public record NumberedBuckets(int count) implements Buckets {
  /** Non-blocking writers all fill a bucket's id with zeros, so that they agree on it. */
  public static final UUID FIXED_FILLER = new UUID(0, 0);

  private static final int DIGITS = 8;
  private static final Pattern NUMBER = Pattern.compile("\\d{" + DIGITS + "}");

  /** The number at the start of a file id, if it has one. */
  public static Optional<Integer> numberIn(String fileId) {
    return NUMBER.matcher(fileId).lookingAt()
        ? Optional.of(Integer.parseInt(fileId, 0, DIGITS, 10))
        : Optional.empty();
  }

  @Override
  public String bucketOfKey(String key, KeyHash hash) {
    return nameOf(hash.ofValues(key) % count);
  }

  @Override
  public Optional<String> bucketOfFile(String fileId) {
    return numberIn(fileId).filter(number -> number < count).map(NumberedBuckets::nameOf);
  }

  @Override
  public String newFileId(String bucket, UUID filler) {
    return bucket + filler.toString().substring(DIGITS) + "-0";
  }

  private static String nameOf(int number) {
    String digits = Integer.toString(number);
    return "0".repeat(DIGITS - digits.length()) + digits;
  }
}
