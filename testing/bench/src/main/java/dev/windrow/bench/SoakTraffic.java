package dev.windrow.bench;

import dev.windrow.client.Operation;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The bytes that a table's commits have written and its services rewritten, by its timeline and
 * archive.
 *
 * @param written without the stored rows that a copy-on-write update carries along
 */
record SoakTraffic(long written, long rewritten) {
  /** Read while no archiver runs. */
  static NavigableMap<InstantTime, SoakTraffic> byInstant(Table table) {
    NavigableMap<InstantTime, SoakTraffic> traffic = new TreeMap<>();
    table
        .archive()
        .forEachFile(
            time -> true,
            Optional.empty(),
            (file, bytes) -> {
              if (file.state() == State.COMPLETED && file.action().writesData()) {
                traffic.put(file.time(), of(file, CommitCodec.decode(file, bytes)));
              }
            });
    Timeline timeline = table.readTimeline();
    timeline
        .completedWrites()
        .forEach(write -> traffic.put(write.time(), of(write.file(), timeline.metadata(write))));
    return traffic;
  }

  static double ratioOf(Collection<SoakTraffic> instants) {
    return instants.stream().mapToLong(SoakTraffic::rewritten).sum()
        / (double) instants.stream().mapToLong(SoakTraffic::written).sum();
  }

  private static SoakTraffic of(InstantFile file, CommitMetadata commit) {
    long bytes = commit.writeStats().stream().mapToLong(WriteStat::bytes).sum();
    if (commit.isService()) {
      return new SoakTraffic(0, bytes);
    }
    boolean copiesRows =
        file.action() == Action.COMMIT && !commit.operation().equals(Operation.BULK_INSERT.name());
    return new SoakTraffic(copiesRows ? 0 : bytes, 0);
  }
}
