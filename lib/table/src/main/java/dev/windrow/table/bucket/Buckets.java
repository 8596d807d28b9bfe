package dev.windrow.table.bucket;

import java.util.Optional;
import java.util.UUID;

/** The buckets of one partition. A bucket's name is what the ids of its file groups start with. */
public sealed interface Buckets permits NumberedBuckets, HashRing {
  int count();

  String bucketOfKey(String key, KeyHash hash);

  /** Empty if the file id is that of none of these buckets. */
  Optional<String> bucketOfFile(String fileId);

  /** The id for a bucket's first file. The rest of a UUID fills what the name leaves open. */
  String newFileId(String bucket, UUID filler);
}
