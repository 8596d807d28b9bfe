package dev.windrow.simulation;

import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives a base file its logs by Hudi's rules. Like Hudi 0.15 by default it applies superseded
 * blocks too, in the order of their files, which a log compaction has to be right for as well.
 */
final class Logs {
  private static final Pattern NAME = Pattern.compile("(.*)/\\.([^_]+)_(\\d+)\\.log\\.(\\d+)_.*");

  /** One log file. */
  record Log(FileGroupId group, InstantTime named, int version, String path) {}

  private final World world;
  private final IdentityHashMap<Disk.Content, List<LogFormat.Block>> decoded =
      new IdentityHashMap<>();
  private final NavigableMap<String, Log> files = new TreeMap<>();

  /** When each write completed, which Hudi's archive remembers. */
  private final Map<InstantTime, InstantTime> completions = new HashMap<>();

  private final Set<InstantTime> undone = new HashSet<>();

  Logs(World world) {
    this.world = world;
    world.disk.observe(this::note);
  }

  static boolean isLog(String path) {
    return path.contains(".log.") && !path.startsWith(".hoodie");
  }

  private void note(String path, boolean exists) {
    world
        .instantFileAt(path)
        .filter(file -> exists && file.state() == State.COMPLETED && file.action().writesData())
        .ifPresent(file -> completions.put(file.time(), file.completion().orElse(file.time())));
    if (isLog(path)) {
      Matcher name = NAME.matcher(path);
      world.scheduler.require(name.matches(), "A log has a strange name.", path);
      files.compute(
          path,
          (same, old) ->
              exists
                  ? new Log(
                      new FileGroupId(name.group(1), name.group(2)),
                      new InstantTime(name.group(3)),
                      Integer.parseInt(name.group(4)),
                      path)
                  : null);
    }
  }

  boolean hasCompleted(InstantTime write) {
    return completions.containsKey(write);
  }

  /** For a write that was undone after it had completed. */
  void forget(InstantTime write) {
    completions.remove(write);
    undone.add(write);
  }

  List<Log> all() {
    return List.copyOf(files.values());
  }

  /** The logs that readers merge with a live base file, in their order. */
  List<Log> of(Reader.Version base) {
    for (Log log : files.values()) {
      world.scheduler.require(
          world.version.hasSecondLayout()
              || !log.group().equals(base.group())
              || !log.named().isAfter(base.instant())
              || !completions.containsKey(log.named()),
          "A log that is named after a completed compaction hides the base file.",
          log.path());
    }
    return files.values().stream()
        .filter(log -> log.group().equals(base.group()))
        .filter(
            log ->
                world.version.hasSecondLayout()
                    ? completions.containsKey(log.named())
                        && completions.get(log.named()).isAfter(base.instant())
                    : !log.named().isBefore(base.instant()))
        .sorted(Comparator.comparing(Log::named).thenComparingInt(Log::version))
        .toList();
  }

  /** The blocks of completed writes. */
  List<LogFormat.Block> committedBlocks(Log log) {
    return blocksOf(log).stream()
        .filter(block -> !block.cancels() && completions.containsKey(block.instant()))
        .toList();
  }

  /**
   * The undone writes with rows in a slice that no command cancels. Archival would bring them back.
   */
  Set<InstantTime> uncancelledIn(Reader.Version base) {
    Map<InstantTime, Boolean> isCancelled = new TreeMap<>();
    of(base).stream()
        .flatMap(log -> blocksOf(log).stream())
        .filter(block -> undone.contains(block.instant()))
        .forEach(block -> isCancelled.put(block.instant(), block.cancels()));
    isCancelled.values().removeIf(cancelled -> cancelled);
    return isCancelled.keySet();
  }

  private List<LogFormat.Block> blocksOf(Log log) {
    Disk.Content file = world.disk.content(log.path());
    return file.isWhole
        ? decoded.computeIfAbsent(file, whole -> LogFormat.decode(whole.bytes))
        : List.of();
  }

  /** The rows of a live base file with its logs. */
  List<Reader.Row> rowsOf(Reader.Version base) {
    List<Reader.Row> rows = new ArrayList<>(world.reader.rowsOf(base.path()));
    for (Log log : of(base)) {
      for (LogFormat.Block block : committedBlocks(log)) {
        rows.removeIf(row -> block.changes().containsKey(row.key()));
        block
            .changes()
            .forEach((key, value) -> value.ifPresent(kept -> rows.add(new Reader.Row(key, kept))));
      }
    }
    return rows;
  }

  /**
   * The path of a write's log. Version 6 names it after the slice, or a compaction that is pending
   * for it.
   */
  String nextPath(Reader.Version base, InstantTime write) {
    InstantTime named =
        world.version.hasSecondLayout()
            ? write
            : world.reader.pendingCompactionOf(base.group()).orElse(base.instant());
    int last =
        of(base).stream()
            .filter(log -> log.named().equals(named))
            .mapToInt(Log::version)
            .max()
            .orElse(0);
    return base.group()
        .pathOf(".%s_%s.log.%d_0-1-1".formatted(base.group().fileId(), named, last + 1));
  }
}
