package dev.windrow.bench;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.Partitions;
import dev.windrow.table.view.WriteTokens;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.IntUnaryOperator;

/**
 * A table with a great many files on little disk: each is a hard link to one of a few real ones. A
 * commit adds 1,000 files, and as in Hudi the last 30 commits are on the active timeline.
 */
final class LinkedTable {
  private static final int ORIGINALS = 50;
  private static final int FILES_PER_COMMIT = 1_000;
  private static final int ACTIVE_COMMITS = 30;
  private static final LocalDateTime FIRST_COMMIT = LocalDateTime.of(2024, 1, 1, 0, 0);

  private LinkedTable() {}

  static void write(Path folder, int files, int filesPerPartition) throws IOException {
    write(folder, files, filesPerPartition, original -> 200 * (original + 1), Map.of());
  }

  static void write(
      Path folder,
      int files,
      int filesPerPartition,
      IntUnaryOperator rows,
      Map<String, String> settings)
      throws IOException {
    Folders.delete(originalsOf(folder));
    OwnTrips.write(originalsOf(folder), ORIGINALS, rows, settings);
    Table source = LocalTables.open(originalsOf(folder));
    Timeline written = source.readTimeline();
    List<WriteStat> originals = written.metadata(written.completedWrites().get(0)).writeStats();
    Table table = OwnTrips.create(folder);
    SplittableRandom random = new SplittableRandom(1);
    for (int first = 0; first < files; first += FILES_PER_COMMIT) {
      InstantTime time = InstantTime.of(FIRST_COMMIT.plusMinutes(first / FILES_PER_COMMIT));
      String partition = "city=" + first / filesPerPartition;
      Partitions.create(table.storage(), partition, time);
      List<WriteStat> stats = new ArrayList<>();
      for (int file = first; file < Math.min(files, first + FILES_PER_COMMIT); file++) {
        WriteStat original = originals.get(file % ORIGINALS);
        FileGroupId group =
            new FileGroupId(partition, new UUID(random.nextLong(), random.nextLong()) + "-0");
        String name = BaseFile.nameOf(group.fileId(), WriteTokens.unsorted(file - first), time);
        Files.createLink(
            folder.resolve(group.pathOf(name)), originalsOf(folder).resolve(original.path()));
        stats.add(new WriteStat(group, name, original.rows(), original.bytes(), 0));
      }
      if (files - first <= ACTIVE_COMMITS * FILES_PER_COMMIT) {
        commit(table, time, stats);
      }
    }
  }

  /** The size of one file in 50. All others are larger. */
  static long smallestBytes(Path folder) {
    return LocalTables.liveFiles(originalsOf(folder)).stream()
        .mapToLong(file -> file.toFile().length())
        .min()
        .orElseThrow();
  }

  private static void commit(Table table, InstantTime time, List<WriteStat> stats) {
    CommitMetadata commit =
        new CommitMetadata(
            "BULK_INSERT",
            stats,
            List.of(),
            Map.of(CommitMetadata.SCHEMA_KEY, OwnTrips.SCHEMA.toString()));
    InstantFile file = InstantFile.completed(time, Action.COMMIT, Optional.of(time));
    table
        .storage()
        .createIfAbsent(
            table.properties().timelineFolder() + "/" + file.name(),
            CommitCodec.encode(commit, Action.COMMIT, table.version()));
  }

  private static Path originalsOf(Path folder) {
    return Path.of(folder + ".originals");
  }
}
