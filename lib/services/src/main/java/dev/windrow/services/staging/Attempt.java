package dev.windrow.services.staging;

import dev.windrow.table.Platform;
import dev.windrow.table.codec.NoteFiles;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The folder of one execution of one group. */
public record Attempt(Storage storage, String folder, String id) {
  public static final Setting<Integer> LIMIT =
      Setting.count(
          "windrow.task.max.attempts",
          "4",
          "Attempts at one group before a clustering drops it, or a compaction backs off.");

  /** Why an attempt failed. A failure is permanent if another attempt would fail the same way. */
  public record Failure(String reason, boolean permanent) {
    /**
     * Whether the fault lies in the group's files: it is permanent, and its reason names one of
     * them. A bad setting or a missing strategy is permanent too, and names none.
     */
    public boolean blames(ClusteringGroup group) {
      return permanent
          && group.inputs().stream()
              .flatMap(input -> input.paths().stream())
              .map(RelativePaths::name)
              .anyMatch(reason::contains);
    }
  }

  /** Where an output waits. It has no Parquet extension, so that no file pattern picks it up. */
  public String stagedPath(int index) {
    return folder + "/" + index + ".staged";
  }

  /** Where an executor keeps a file that is never published. */
  public String scratchPath(int index) {
    return folder + "/" + index + ".scratch";
  }

  public void start() {
    storage.createIfAbsent(folder + "/heartbeat", new byte[0]);
  }

  /** Renews the heartbeat. Returns false once a committer has deleted the staging folder. */
  public boolean beat() {
    return storage.touch(folder + "/heartbeat");
  }

  /** Whether an executor is still working on this attempt. */
  public boolean isRunning(Platform platform, Duration lease) {
    return storage
            .statFile(folder + "/heartbeat")
            .filter(beat -> !platform.isStale(beat.modified(), lease))
            .isPresent()
        && failure().isEmpty();
  }

  public void finish(Manifest manifest) {
    NoteFiles.create(storage, folder + "/manifest.json", manifest);
  }

  public Optional<Manifest> manifest() {
    return NoteFiles.read(storage, folder + "/manifest.json", Manifest.class);
  }

  /** When the manifest was written, if it has been. */
  public Optional<Instant> finishedAt() {
    return storage.statFile(folder + "/manifest.json").map(StorageEntry::modified);
  }

  /** The size of the outputs that are still in the folder. */
  public long stagedBytes() {
    return storage.list(folder).stream()
        .filter(file -> file.name().endsWith(".staged"))
        .flatMap(file -> storage.statFile(folder + "/" + file.name()).stream())
        .mapToLong(StorageEntry::bytes)
        .sum();
  }

  public void fail(Failure failure) {
    NoteFiles.create(storage, folder + "/failure.json", failure);
  }

  public Optional<Failure> failure() {
    return NoteFiles.read(storage, folder + "/failure.json", Failure.class);
  }

  /** Removes the attempt, which then neither counts against its group nor can be published. */
  public void discard() {
    storage.deleteTree(folder);
  }
}
