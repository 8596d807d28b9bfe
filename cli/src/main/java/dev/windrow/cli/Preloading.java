package dev.windrow.cli;

import dev.windrow.table.TableVersion;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/**
 * Loads what nearly every command needs on a second core, while the first parses the command line.
 */
final class Preloading {
  private Preloading() {}

  static void start() {
    Thread thread = new Thread(Preloading::load, "windrow-preload");
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns once the loggers are set up. Until then, a change of their levels would be lost. */
  static synchronized void setUpLoggers() {
    LoggerFactory.getILoggerFactory();
  }

  private static void load() {
    setUpLoggers();
    CommitMetadata sample =
        new CommitMetadata(
            "",
            List.of(new WriteStat(new FileGroupId("p", "f"), "f", 1, 1, 1)),
            List.of(),
            Map.of());
    InstantFile file =
        InstantFile.completed(
            new InstantTime("1"), Action.COMMIT, Optional.of(new InstantTime("2")));
    CommitCodec.decode(file, CommitCodec.encode(sample, Action.COMMIT, TableVersion.NINE));
  }
}
