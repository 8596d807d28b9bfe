package dev.windrow.table;

import static java.util.stream.Collectors.groupingBy;

import dev.windrow.table.bucket.BucketCounts;
import dev.windrow.table.bucket.BucketSettings;
import dev.windrow.table.bucket.RingFiles;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.ReplaceRequest;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A table's bucket index, which its properties do not have to name.
 *
 * @param isNonBlocking whether its writers check no conflicts, and give each bucket a fixed id
 * @param sign what shows the index, for messages
 */
public record BucketIndex(BucketSettings.Engine engine, boolean isNonBlocking, String sign) {
  /** A bucket's number fills the first eight characters of its file id. */
  private static final Pattern NUMBER = Pattern.compile("000\\d{5}-");

  private static final Pattern FIXED_ID = Pattern.compile("\\d{8}(-0000){3}-0{12}.*");

  public static Optional<BucketIndex> of(Table table, Timeline timeline) {
    return in(new FeatureEvidence(table, timeline, null));
  }

  /** Whether the table has buckets that no clustering can change. */
  public static boolean isSimple(Table table, Timeline timeline) {
    return of(table, timeline).filter(index -> !index.hasRings()).isPresent();
  }

  /** Whether the table's writers have non-blocking concurrency control. */
  public static boolean hasNonBlockingWriters(Table table, Timeline timeline) {
    return nonBlockingWriters(new FeatureEvidence(table, timeline, null)).isPresent();
  }

  public boolean hasRings() {
    return engine == BucketSettings.Engine.CONSISTENT_HASHING;
  }

  static Optional<BucketIndex> in(FeatureEvidence evidence) {
    if (RingFiles.areUsedBy(evidence.table(), evidence.files())) {
      return Optional.of(
          new BucketIndex(BucketSettings.Engine.CONSISTENT_HASHING, false, "consistent hashing"));
    }
    Optional<String> nonBlocking = nonBlockingWriters(evidence);
    return evidence
        .options()
        .find(
            "BUCKET"::equalsIgnoreCase,
            "hoodie.index.type",
            "index.type",
            "hoodie.storage.layout.type")
        .or(() -> nonBlocking)
        .or(() -> among(evidence.groups()))
        .or(() -> Optional.of(BucketCounts.FOLDER).filter(folder -> hasStoredCounts(evidence)))
        .map(sign -> new BucketIndex(BucketSettings.Engine.SIMPLE, nonBlocking.isPresent(), sign));
  }

  /** Completes the words "it has". */
  public static String describe(String sign) {
    return "a bucket index (%s)".formatted(sign);
  }

  /**
   * One random id in 40,000 looks like a bucket's, so a lone one counts only if it is below 1,000.
   * Otherwise it takes two, and either most of the ids or a tenth of one partition's.
   */
  static Optional<String> among(List<FileGroupId> groups) {
    List<FileGroupId> numbered = numberedAmong(groups);
    if (numbered.isEmpty()) {
      return Optional.empty();
    }
    String first = numbered.get(0).fileId();
    long count = prefixes(numbered).count();
    boolean hasBuckets =
        (hasFewerPrefixes(groups, 2 * count) && (count > 1 || first.startsWith("00000")))
            || groups.stream().collect(groupingBy(FileGroupId::partition)).values().stream()
                .anyMatch(BucketIndex::isTenthNumbered);
    return hasBuckets ? Optional.of("numbered file ids") : Optional.empty();
  }

  private static Optional<String> nonBlockingWriters(FeatureEvidence evidence) {
    if (!evidence.properties().isMergeOnRead()) {
      return Optional.empty();
    }
    return evidence
        .options()
        .find(
            mode -> mode.toUpperCase(Locale.ROOT).startsWith("NON_BLOCKING"),
            "hoodie.write.concurrency.mode")
        .or(
            () ->
                evidence.groups().stream()
                    .filter(group -> FIXED_ID.matcher(group.fileId()).matches())
                    .findFirst()
                    .map(group -> "fixed file ids"));
  }

  /**
   * New counts lie outside their write's markers, and would come into force if it were rolled back.
   * Windrow's own overwrites and drops change no count.
   */
  static Optional<String> pendingRescale(FeatureEvidence evidence) {
    return evidence.timeline().pendingWrites().stream()
        .filter(write -> write.action() == Action.REPLACE_COMMIT && hasStoredCounts(evidence))
        .filter(
            write ->
                write
                    .file(State.REQUESTED)
                    .flatMap(file -> evidence.timeline().decode(file, ReplaceRequest::ownOperation))
                    .isEmpty())
        .findFirst()
        .map(write -> "bucket counts that the pending %s may be changing".formatted(write.time()));
  }

  private static boolean isTenthNumbered(List<FileGroupId> partition) {
    long numbered = prefixes(numberedAmong(partition)).count();
    return numbered > 1 && hasFewerPrefixes(partition, 10 * numbered);
  }

  private static List<FileGroupId> numberedAmong(List<FileGroupId> groups) {
    return groups.stream().filter(BucketIndex::isNumbered).toList();
  }

  /** Whether a group's id begins as a simple bucket's does. */
  public static boolean isNumbered(FileGroupId group) {
    return group.fileId().startsWith("000") && NUMBER.matcher(group.fileId()).lookingAt();
  }

  /** Stops counting at the bound, since there can be a million. */
  private static boolean hasFewerPrefixes(List<FileGroupId> groups, long bound) {
    return prefixes(groups).limit(bound).count() < bound;
  }

  /** The files of one task share a random id and differ in a suffix, so they count as one. */
  private static Stream<String> prefixes(List<FileGroupId> groups) {
    return groups.stream()
        .map(group -> group.fileId().substring(0, Math.min(36, group.fileId().length())))
        .distinct();
  }

  private static boolean hasStoredCounts(FeatureEvidence evidence) {
    return !evidence.files().list(BucketCounts.FOLDER).isEmpty();
  }
}
