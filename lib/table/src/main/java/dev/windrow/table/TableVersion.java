package dev.windrow.table;

import java.util.Arrays;
import java.util.Optional;

/** The table versions that Windrow serves. Callers ask for a capability and never compare. */
public enum TableVersion {
  SIX(6),
  EIGHT(8),
  NINE(9);

  private final int number;

  TableVersion(int number) {
    this.number = number;
  }

  public static Optional<TableVersion> of(String number) {
    return Arrays.stream(values())
        .filter(version -> Integer.toString(version.number).equals(number))
        .findFirst();
  }

  public int number() {
    return number;
  }

  /** The value of {@code hoodie.timeline.layout.version}. */
  public int timelineLayout() {
    return isAtLeast(EIGHT) ? 2 : 1;
  }

  /** Whether the timeline has layout 2. This is kept for programs built on the first release. */
  public boolean hasSecondLayout() {
    return timelineLayout() == 2;
  }

  /** Whether the timeline lies in a folder of its own below {@code .hoodie}. */
  public boolean hasTimelineFolder() {
    return isAtLeast(EIGHT);
  }

  /** Whether a completed instant's file name holds the time at which it completed. */
  public boolean recordsCompletionTimes() {
    return isAtLeast(EIGHT);
  }

  /** Whether commit metadata is Avro, and not JSON. */
  public boolean storesCommitsAsAvro() {
    return isAtLeast(EIGHT);
  }

  /** Whether a pending clustering has an action of its own, and is not a replacecommit. */
  public boolean hasClusteringAction() {
    return isAtLeast(EIGHT);
  }

  /** Whether archived instants go to a tree of Parquet files, and not to log files. */
  public boolean archivesToHistoryTree() {
    return isAtLeast(EIGHT);
  }

  /** Whether a log is named after its write. Otherwise writes share one named after its slice. */
  public boolean namesLogsByOwnInstant() {
    return isAtLeast(EIGHT);
  }

  /** Whether a new log file has a CREATE marker, and not an APPEND marker. */
  public boolean marksLogsAsCreated() {
    return isAtLeast(EIGHT);
  }

  /** Whether the properties name a merge mode. Otherwise the payload class implies one. */
  public boolean recordsMergeMode() {
    return isAtLeast(EIGHT);
  }

  /** Whether readers rank a delete by Hudi 1.x's rules, and not by those of 0.15's payloads. */
  public boolean ranksDeletesByMergeMode() {
    return isAtLeast(EIGHT);
  }

  /** Whether readers can compare a delete's ordering value with a log record's if that is text. */
  public boolean ranksDeletesByText() {
    return isAtLeast(NINE);
  }

  /** Whether the properties name the key generator by its type, and not by its class. */
  public boolean recordsKeyGeneratorType() {
    return isAtLeast(EIGHT);
  }

  /** Whether the cleaner's keys start with {@code hoodie.clean.}, not {@code hoodie.cleaner.}. */
  public boolean usesShortCleanerKeys() {
    return isAtLeast(EIGHT);
  }

  /** Whether Hudi 0.15 may read the table, which needs Avro types named as Spark names them. */
  public boolean hasReadersThatNeedSparkNames() {
    return this == SIX;
  }

  /** Whether Hudi 1.0 may read the table, which fails on a delete without an ordering value. */
  public boolean hasReadersThatFailOnUnrankedDeletes() {
    return this == EIGHT;
  }

  /** Whether Hudi 0.15 may write, which cannot begin at a time before a pending compaction's. */
  public boolean hasWritersThatFailBehindCompactions() {
    return this == SIX;
  }

  /** Whether Hudi 0.15 may write, which takes a record key apart at every comma to hash it. */
  public boolean hasWritersThatCutKeysAtCommas() {
    return this == SIX;
  }

  /**
   * Whether Hudi 0.15 may write, which fails on a pending ring beside the marker of an older one.
   */
  public boolean hasWritersThatFailOnRingMarkers() {
    return this == SIX;
  }

  /** Whether Flink's change queries on merge-on-read can take their changes from compactions. */
  public boolean hasReadersOfCompactedChanges() {
    return isAtLeast(EIGHT);
  }

  /** Whether Hudi Streamer stores its checkpoint under the keys of its second format. */
  public boolean hasSecondCheckpointFormat() {
    return isAtLeast(EIGHT);
  }

  /** Whether the properties name a payload class. */
  public boolean recordsPayloadClass() {
    return !isAtLeast(NINE);
  }

  /** Whether the properties list ordering fields. Otherwise they name one precombine field. */
  public boolean recordsOrderingFields() {
    return isAtLeast(NINE);
  }

  /** Whether every writer puts the field name into a complex key that has only one field. */
  public boolean namesLoneComplexKeyField() {
    return isAtLeast(NINE);
  }

  /** Whether writers complete a write although a compaction was planned during it. */
  public boolean toleratesPlansDuringWrites() {
    return isAtLeast(NINE);
  }

  private boolean isAtLeast(TableVersion version) {
    return number >= version.number;
  }
}
