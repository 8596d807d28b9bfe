package dev.windrow.services.compaction;

import dev.windrow.rewrite.Footers;
import dev.windrow.services.plan.DamagedInputsException;
import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.staging.AppliedLogs;
import dev.windrow.services.staging.Attempt;
import dev.windrow.services.staging.Manifest;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.RandomInput;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageException;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.LogFile;
import dev.windrow.table.view.WriteTokens;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Carries a slice that cannot be compacted past its plan on table version 6, where writers name
 * their logs after the plan. Such a log begins a new slice once the plan completes, so the base
 * file and the older logs are copied into that slice, byte for byte and damage included.
 */
record SliceCopy(PendingPlan pending, int group) {
  private static final int CHUNK_BYTES = 1 << 20;

  /** Readers order a slice's logs by version, and a writer's first version is 1. */
  private static final int LOG_VERSION = 0;

  /**
   * Stages the copies in a new attempt. It gives nothing if a footer or a log block is damaged: the
   * metadata table reads those, and only its own commit shows that a torn log block was committed.
   */
  Optional<Manifest> stage() {
    return readableSlice().map(this::copy);
  }

  private Optional<ClusteringGroup.Input> readableSlice() {
    try {
      return new CompactionInputs(pending.table(), pending.timeline(), pending.time())
          .of(pending.group(group).inputs().get(0))
          .filter(
              slice ->
                  DamagedInputsException.damageOf(slice, pending.table(), pending.timeline())
                      .isEmpty());
    } catch (TransientException mayPass) {
      throw mayPass;
    } catch (WindrowException missing) {
      return Optional.empty();
    }
  }

  private Manifest copy(ClusteringGroup.Input slice) {
    Storage storage = pending.table().storage();
    Attempt attempt =
        pending.staging().attempt(group, pending.table().platform().randomUuid().toString());
    String fileId = slice.group().fileId();
    String token = WriteTokens.ofAttempt(group, attempt.id());
    List<WriteStat> files = new ArrayList<>();
    if (!slice.baseFile().isEmpty()) {
      long rows = Footers.rowCount(storage, slice.basePath());
      long bytes = join(List.of(slice.basePath()), attempt.stagedPath(0));
      files.add(
          new WriteStat(
              slice.group(), BaseFile.nameOf(fileId, token, pending.time()), rows, bytes, 0));
    }
    // While the plan is pending, readers apply the copy after the originals. That changes no row
    // only if the copy has them all, so the logs become one file, which appears whole.
    if (!slice.logFiles().isEmpty()) {
      long bytes = join(slice.logPaths(), attempt.stagedPath(files.size()));
      files.add(
          new WriteStat(
              slice.group(),
              LogFile.nameOf(fileId, pending.time(), LOG_VERSION, token),
              0,
              bytes,
              0));
    }
    return new Manifest(
        group, attempt.id(), "committer", files, List.of(new AppliedLogs(slice, 0, 0, 0)));
  }

  /** Writes the bytes of these files one after the other, and returns how many they are. */
  private long join(List<String> sources, String target) {
    Storage storage = pending.table().storage();
    byte[] chunk = new byte[CHUNK_BYTES];
    long total = 0;
    try (OutputStream out = storage.create(target)) {
      for (String source : sources) {
        try (RandomInput in = storage.open(source)) {
          for (long at = 0; at < in.length(); at += chunk.length) {
            int length = (int) Math.min(chunk.length, in.length() - at);
            in.readFully(at, chunk, 0, length);
            out.write(chunk, 0, length);
          }
          total += in.length();
        }
      }
    } catch (IOException failure) {
      throw new StorageException("write", storage.locationOf(target), failure);
    }
    return total;
  }
}
