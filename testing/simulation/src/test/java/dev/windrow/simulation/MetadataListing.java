package dev.windrow.simulation;

import dev.windrow.table.codec.AvroTrees;
import dev.windrow.table.metadata.CleanCodec;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.MetadataTable;
import dev.windrow.table.transaction.MetadataTable.Target;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A model of Hudi's metadata table: the files that each instant says it wrote. */
final class MetadataListing {
  final Set<String> forgotten = new HashSet<>();
  private final Map<InstantTime, List<String>> filesByInstant = new TreeMap<>();

  private final Disk disk;

  MetadataListing(Disk disk) {
    this.disk = disk;
  }

  Stream<String> listed() {
    return filesByInstant.values().stream()
        .flatMap(List::stream)
        .filter(path -> !forgotten.contains(path));
  }

  void record(InstantTime time, CommitMetadata commit) {
    filesByInstant.put(time, commit.writeStats().stream().map(WriteStat::path).toList());
  }

  void undo(InstantTime time) {
    filesByInstant.remove(time);
  }

  boolean has(InstantTime time) {
    return filesByInstant.containsKey(time);
  }

  boolean lists(InstantTime time, String path) {
    return filesByInstant.getOrDefault(time, List.of()).contains(path) && !forgotten.contains(path);
  }

  /** Like the real bridge, it checks the lock before each write, and undoes before it repeats. */
  MetadataTable bridgeOf(Actor actor) {
    return new MetadataTable() {
      @Override
      public void recordCommit(Target table, InstantFile inflight, byte[] metadata) {
        InstantFile completed =
            InstantFile.completed(inflight.time(), inflight.action(), Optional.empty());
        write(table, () -> undo(inflight.time()));
        write(table, () -> record(inflight.time(), CommitCodec.decode(completed, metadata)));
      }

      @Override
      public void recordClean(Target table, InstantTime clean, byte[] metadata) {
        write(table, () -> forgotten.addAll(CleanCodec.decodeDeletedFiles(metadata)));
      }

      @Override
      public void tidy(Target table) {
        write(table, () -> {});
      }

      @Override
      public void recordRollback(Target table, InstantTime rollback, byte[] metadata) {
        String target = AvroTrees.readContainer(metadata).path("commitsRollback").get(0).asText();
        write(table, () -> undo(new InstantTime(target)));
      }

      @Override
      public void discard(Target table, InstantTime pending) {
        write(table, () -> undo(pending));
      }

      @Override
      public void resync(Target table, InstantTime undo, List<String> partitions) {
        write(
            table,
            () -> listed().filter(path -> !disk.exists(path)).toList().forEach(forgotten::add));
      }

      private void write(Target table, Runnable change) {
        actor.step();
        table.checkLock().run();
        change.run();
        actor.step();
      }
    };
  }
}
