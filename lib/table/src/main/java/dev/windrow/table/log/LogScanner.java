package dev.windrow.table.log;

import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.LogFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds the committed blocks of a slice, from their headers alone. Thread-safe. */
public final class LogScanner {
  /** Several slices may be scanned at once too, so each takes only a few requests. */
  private static final int PARALLEL_LOGS = 8;

  private final Table table;
  private final Timeline timeline;
  private final CommittedLogWrites active;

  public LogScanner(Table table, Timeline timeline) {
    this.table = table;
    this.timeline = timeline;
    this.active = timeline.index(CommittedLogWrites.class, CommittedLogWrites::active);
  }

  /** Scans the slice's logs, and throws if anything that was committed is damaged. */
  public LogScan scan(ClusteringGroup.Input slice) {
    List<LogFile> logs =
        slice.logFiles().stream()
            .distinct()
            .map(name -> parse(slice, name))
            .sorted(LogFile.ORDER)
            .toList();
    List<LogContents> files =
        new ParallelRequests(Math.min(PARALLEL_LOGS, table.storage().parallelRequests()))
            .map(logs, log -> LogContents.read(table.storage(), slice.group().pathOf(log.name())));
    List<LogBlock> all = files.stream().flatMap(file -> file.blocks().stream()).toList();
    List<InstantTime> undone =
        all.stream()
            .filter(block -> block.type() == LogBlock.Type.COMMAND)
            .map(LogBlock::rollbackTarget)
            .toList();
    Set<InstantTime> undoneOnce = Set.copyOf(undone);
    for (int i = 0; i < files.size(); i++) {
      check(files.get(i), logs.get(i).instant(), undoneOnce);
    }
    return new LogScan(
        inOrder(committed(all)),
        files.size(),
        files.stream().mapToLong(LogContents::bytes).sum(),
        files.stream().mapToInt(file -> file.damage().size()).sum(),
        undone.size());
  }

  private LogFile parse(ClusteringGroup.Input slice, String name) {
    return LogFile.parse(name, 0)
        .orElseThrow(
            () ->
                new WindrowException(
                    "Cannot read %s: that is not the name of a log file."
                        .formatted(table.storage().locationOf(slice.group().pathOf(name)))));
  }

  private void check(LogContents file, InstantTime named, Set<InstantTime> undone) {
    Predicate<InstantTime> isUncommitted =
        time ->
            !timeline.isCompleted(time)
                && (timeline.isPending(time)
                    || timeline.hides(time)
                    || undone.contains(time)
                    || timeline.hasRollbackOf(time));
    file.requireWhole(active.of(file.path()), isUncommitted, timeline::isCommitted);
    if (!timeline.isBeforeStart(named) || (file.damage().isEmpty() && !file.blocks().isEmpty())) {
      return;
    }
    CommittedLogWrites archived = CommittedLogWrites.archived(table, named);
    file.requireWhole(archived.of(file.path()), isUncommitted, timeline::isCommitted);
    for (CorruptBlockException damaged : file.damage()) {
      Optional<InstantTime> write =
          table.version().namesLogsByOwnInstant() ? Optional.of(named) : damaged.instant;
      if (write
          .filter(
              time ->
                  timeline.isBeforeStart(time)
                      && !archived.knows(time)
                      && !isUncommitted.test(time))
          .isPresent()) {
        throw LogContents.lost(String.valueOf(damaged.getMessage()), write.get());
      }
    }
  }

  /** The committed blocks by write, in the order in which the writes first appear. */
  private Map<InstantTime, List<LogBlock>> committed(List<LogBlock> all) {
    Map<InstantTime, List<LogBlock>> byWrite = new LinkedHashMap<>();
    for (LogBlock block : all) {
      if (block.type() == LogBlock.Type.COMMAND) {
        byWrite.remove(block.rollbackTarget());
      } else if (timeline.isCommitted(block.instant())) {
        byWrite.computeIfAbsent(block.instant(), first -> new ArrayList<>()).add(block);
      }
    }
    return byWrite;
  }

  /** A log compaction takes the place of the last write it supersedes, so later ones follow it. */
  private static List<LogBlock> inOrder(Map<InstantTime, List<LogBlock>> byWrite) {
    List<InstantTime> order = new ArrayList<>();
    byWrite.forEach(
        (write, blocks) -> {
          Set<InstantTime> superseded = Set.copyOf(blocks.get(0).superseded());
          if (superseded.isEmpty()) {
            order.add(write);
            return;
          }
          int place =
              IntStream.range(0, order.size())
                  .filter(i -> superseded.contains(order.get(i)))
                  .max()
                  .orElse(order.size());
          order.add(place, write);
          order.removeIf(other -> !other.equals(write) && superseded.contains(other));
        });
    return order.stream()
        .flatMap(write -> byWrite.getOrDefault(write, List.of()).stream())
        .toList();
  }
}
