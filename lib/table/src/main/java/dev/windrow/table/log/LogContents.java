package dev.windrow.table.log;

import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.InstantTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** All that one log file holds, committed or not. */
record LogContents(
    String path, String location, long bytes, List<LogBlock> blocks, List<DamagedBlock> damage) {
  static LogContents read(Storage storage, String path) {
    List<LogBlock> blocks = new ArrayList<>();
    List<DamagedBlock> damage = new ArrayList<>();
    try (LogFileReader file = new LogFileReader(storage, path)) {
      for (boolean hasMore = true; hasMore; ) {
        try {
          Optional<LogBlock> block = file.nextWhole();
          block.ifPresent(blocks::add);
          hasMore = block.isPresent();
        } catch (DamagedBlock damaged) {
          damage.add(damaged);
        }
      }
      return new LogContents(path, storage.locationOf(path), file.length(), blocks, damage);
    }
  }

  /**
   * Throws unless all that these commits wrote here is whole.
   *
   * @param isUncommitted tells the writes that are known to be pending or undone
   * @param isCommitted tells those whose blocks count
   */
  void requireWhole(
      List<CommittedLogs.Entry> commits,
      Predicate<InstantTime> isUncommitted,
      Predicate<InstantTime> isCommitted) {
    for (CommittedLogs.Entry commit : commits) {
      for (DamagedBlock damaged : damage) {
        // Where files can be appended to, a commit's blocks may follow those of a dead writer.
        boolean isLeftover =
            damaged.instant.map(isUncommitted::test).orElse(damaged.isTorn && !damaged.endsFile);
        if (damaged.offset < commit.bytes() && !isLeftover) {
          throw lost(String.valueOf(damaged.getMessage()), commit.instant());
        }
      }
      if (bytes < commit.bytes()) {
        throw lost(
            "Cannot read %s: it has %d of its %d bytes.".formatted(location, bytes, commit.bytes()),
            commit.instant());
      }
      for (LogBlock block : blocks) {
        if (block.offset() < commit.bytes()
            && block.type() != LogBlock.Type.COMMAND
            && !isCommitted.or(isUncommitted).test(block.instant())) {
          throw lost(
              "Cannot read %s: the timeline has no write %s."
                  .formatted(block.location(), block.instant()),
              commit.instant());
        }
      }
      if (blocks.stream().noneMatch(block -> block.instant().equals(commit.instant()))) {
        throw lost("Cannot read %s: a block is missing.".formatted(location), commit.instant());
      }
    }
  }

  static WindrowException lost(String fault, InstantTime commit) {
    return new WindrowException(
        "%s Commit %s wrote rows there, so it cannot be skipped. Restore the file from a copy."
            .formatted(fault, commit));
  }
}
