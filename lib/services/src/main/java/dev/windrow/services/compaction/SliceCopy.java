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

  /** Readers order logs by version and then by token as text. A writer's first version is 1. */
  private static final int LOG_VERSION = 0;

  private static final int FIRST_LOG_TOKEN = 1_000_000;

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
    List<WriteStat> files = new ArrayList<>();
    if (!slice.baseFile().isEmpty()) {
      String name =
          BaseFile.nameOf(fileId, WriteTokens.ofAttempt(group, attempt.id()), pending.time());
      long bytes = copyBytes(slice.basePath(), attempt.stagedPath(0));
      files.add(
          new WriteStat(
              slice.group(), name, Footers.rowCount(storage, slice.basePath()), bytes, 0));
    }
    for (String log : slice.logPaths()) {
      String token = WriteTokens.ofAttempt(FIRST_LOG_TOKEN + files.size(), attempt.id());
      String name = LogFile.nameOf(fileId, pending.time(), LOG_VERSION, token);
      files.add(
          new WriteStat(
              slice.group(), name, 0, copyBytes(log, attempt.stagedPath(files.size())), 0));
    }
    return new Manifest(
        group, attempt.id(), "committer", files, List.of(new AppliedLogs(slice, 0, 0, 0)));
  }

  private long copyBytes(String from, String to) {
    Storage storage = pending.table().storage();
    try (RandomInput in = storage.open(from);
        OutputStream out = storage.create(to)) {
      byte[] chunk = new byte[(int) Math.min(CHUNK_BYTES, in.length())];
      for (long at = 0; at < in.length(); at += chunk.length) {
        int length = (int) Math.min(chunk.length, in.length() - at);
        in.readFully(at, chunk, 0, length);
        out.write(chunk, 0, length);
      }
      return in.length();
    } catch (IOException failure) {
      throw new StorageException("copy", storage.locationOf(from), failure);
    }
  }
}
