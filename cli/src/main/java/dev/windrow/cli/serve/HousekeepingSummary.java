package dev.windrow.cli.serve;

import static java.util.stream.Collectors.toSet;

import dev.windrow.services.TableService;
import dev.windrow.services.archival.ArchivalHold;
import dev.windrow.services.archival.Archiver;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.CleanCodec;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.ReplaceRequest;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Describes what log compaction, expiry, cleaning and archival did since an earlier timeline. */
final class HousekeepingSummary {
  private final List<String> lines = new ArrayList<>();
  private final Table table;

  private HousekeepingSummary(Table table) {
    this.table = table;
  }

  /** Returns one sentence for each kind of work that was done. */
  static List<String> between(Timeline before, Table table) {
    return new HousekeepingSummary(table).describe(before, table.readTimeline());
  }

  private List<String> describe(Timeline before, Timeline after) {
    add(mergedLogs(before, after), "slice", "Log compaction merged the logs of %s of %s.");
    if (TableService.EXPIRE.isOn(table.settings())) {
      add(droppedPartitions(before, after), "partition", "Dropped %s of %s.");
    }
    if (TableService.CLEAN.isOn(table.settings())) {
      add(failedWrites(before, after), "failed write", "Rolled back %s of %s.");
      add(deletedFiles(before, after), "file", "Cleaning deleted %s from %s.");
    }
    if (TableService.ARCHIVE.isOn(table.settings())) {
      long archived =
          before.completedWrites().stream()
              .filter(write -> after.isBeforeStart(write.time()))
              .count();
      add(archived, "commit", "Archived %s of %s.");
      new Archiver(table).dryRun().hold().ifPresent(this::addHold);
    }
    return lines;
  }

  private static long mergedLogs(Timeline before, Timeline after) {
    return after.with(Action.DELTA_COMMIT).stream()
        .filter(
            write ->
                write.isCompleted()
                    && Timeline.isCompaction(write)
                    && !before.isCompleted(write.time()))
        .mapToLong(write -> after.metadata(write).writeStats().size())
        .sum();
  }

  private static long droppedPartitions(Timeline before, Timeline after) {
    return after.with(Action.REPLACE_COMMIT).stream()
        .filter(write -> write.isCompleted() && !before.isCompleted(write.time()))
        .map(after::metadata)
        .filter(commit -> commit.operation().equals(ReplaceRequest.DROP))
        .flatMap(commit -> commit.replaced().stream().map(FileGroupId::partition))
        .distinct()
        .count();
  }

  private static long failedWrites(Timeline before, Timeline after) {
    return before.pendingChanges().stream()
        .filter(write -> after.write(write.time()).isEmpty() && after.hasRollbackOf(write.time()))
        .count();
  }

  private static long deletedFiles(Timeline before, Timeline after) {
    Set<InstantFile> known = before.instants().stream().map(TimelineInstant::file).collect(toSet());
    return after.with(Action.CLEAN).stream()
        .filter(clean -> clean.isCompleted() && !known.contains(clean.file()))
        .mapToLong(clean -> after.decode(clean.file(), CleanCodec::decodeDeletedFiles).size())
        .sum();
  }

  private void add(long count, String noun, String sentence) {
    if (count > 0) {
      lines.add(sentence.formatted(Numbers.count(count, noun), table.location()));
    }
  }

  private void addHold(ArchivalHold hold) {
    lines.add(
        "Archival of %s stops at %s because %s."
            .formatted(table.location(), hold.keepFrom(), hold.reason()));
  }
}
