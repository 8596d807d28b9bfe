package dev.windrow.services.health;

import static java.util.stream.Collectors.groupingBy;

import dev.windrow.services.health.Doctor.Finding;
import dev.windrow.table.BucketIndex;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.bucket.BucketCounts;
import dev.windrow.table.bucket.HashRing;
import dev.windrow.table.bucket.NumberedBuckets;
import dev.windrow.table.bucket.RingFiles;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reports the buckets of a table that are skewed, doubled, or mixed with other file groups. */
record BucketAdvice(Table table, Timeline timeline, BucketIndex index) {
  private static final String TOPIC = "buckets";

  /** A bucket is skewed at this multiple of the mean size of the others in its partition. */
  private static final int SKEW = 3;

  List<Finding> judge(List<FileSlice> slices) {
    List<String> mixed = new ArrayList<>();
    List<String> doubled = new ArrayList<>();
    List<String> skewed = new ArrayList<>();
    slices.stream()
        .collect(groupingBy(slice -> slice.group().partition(), TreeMap::new, Collectors.toList()))
        .forEach(
            (partition, own) -> {
              Function<String, Optional<String>> bucketOf = bucketsIn(partition, own);
              Map<String, FileSlice> seen = new HashMap<>();
              for (FileSlice slice : own) {
                bucketOf
                    .apply(slice.group().fileId())
                    .ifPresentOrElse(
                        bucket ->
                            Optional.ofNullable(seen.put(bucket, slice))
                                .ifPresent(
                                    twin -> doubled.add(twin.group() + " and " + slice.group())),
                        () -> mixed.add(slice.group().toString()));
              }
              skewIn(own).ifPresent(skewed::add);
            });
    String kind =
        index.hasRings()
            ? "consistent hashing"
            : index.isNonBlocking() ? "simple, with non-blocking writers" : "simple";
    return Stream.of(
            Optional.of(
                new Finding(
                    HealthLevel.OK,
                    TOPIC,
                    "%s, %s".formatted(kind, Numbers.count(slices.size(), "file group")))),
            warning(
                mixed,
                "file group",
                "of no bucket, such as %s. A writer without the index, or with another count, has"
                    + " written there. Its keys can be doubled, so overwrite the partition"),
            warning(
                doubled,
                "bucket",
                "with two file groups, such as %s. Hudi's writers fail there, so overwrite the"
                    + " partition"),
            warning(
                skewed,
                "partition",
                "with a skewed bucket, such as %s. Hash more of the key's columns, or use more"
                    + " buckets"))
        .flatMap(Optional::stream)
        .toList();
  }

  private Function<String, Optional<String>> bucketsIn(String partition, List<FileSlice> slices) {
    if (index.hasRings()) {
      Optional<HashRing> ring = new RingFiles(table.storage(), partition).inForce(timeline, slices);
      return fileId -> ring.flatMap(known -> known.bucketOfFile(fileId));
    }
    BucketCounts counts =
        timeline.index(BucketCounts.class, snapshot -> BucketCounts.of(table, snapshot));
    return new NumberedBuckets(counts.in(partition).orElse(Integer.MAX_VALUE))::bucketOfFile;
  }

  private static Optional<String> skewIn(List<FileSlice> slices) {
    ToLongFunction<FileSlice> bytes = slice -> slice.baseBytes() + slice.logBytes();
    FileSlice largest = Collections.max(slices, Comparator.comparingLong(bytes));
    long others = slices.stream().mapToLong(bytes).sum() - bytes.applyAsLong(largest);
    long factor = bytes.applyAsLong(largest) * (slices.size() - 1) / Math.max(1, others);
    return factor < SKEW
        ? Optional.empty()
        : Optional.of("%s at %d times the size of the others".formatted(largest.group(), factor));
  }

  private static Optional<Finding> warning(List<String> cases, String unit, String text) {
    return cases.stream()
        .findFirst()
        .map(
            first ->
                new Finding(
                    HealthLevel.WARNING,
                    TOPIC,
                    Numbers.count(cases.size(), unit) + " " + text.formatted(first) + "."));
  }
}
