package dev.windrow.committer;

import dev.windrow.rewrite.Footers;
import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.staging.Attempt;
import dev.windrow.services.staging.Manifest;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.view.Partitions;
import java.util.Optional;

/** Checks staged files against their manifests and their inputs, trusting no executor's count. */
final class Validation {
  private Validation() {}

  /** Says why a group's outputs are incomplete or have the wrong number of rows, if they do. */
  static Optional<GroupFailure> failureOf(PendingPlan pending, int group, Manifest manifest) {
    try {
      require(pending, group, manifest);
      return Optional.empty();
    } catch (TransientException mayPass) {
      throw mayPass;
    } catch (WindrowException invalid) {
      // The executor has read the inputs, so it is the output that is wrong.
      return Optional.of(new GroupFailure(group, String.valueOf(invalid.getMessage()), false));
    }
  }

  private static void require(PendingPlan pending, int index, Manifest manifest) {
    Storage storage = pending.table().storage();

    Attempt attempt = pending.staging().attempt(index, manifest.attempt());
    for (int file = 0; file < manifest.files().size(); file++) {
      WriteStat stat = manifest.files().get(file);
      requireOwnName(pending, index, stat);
      requireAsStated(storage, attempt.stagedPath(file), stat);
    }
    pending.rules().requireAllRows(pending, pending.group(index), manifest);
  }

  private static void requireOwnName(PendingPlan pending, int index, WriteStat stat) {
    String partition = pending.group(index).partition();

    boolean isOwn =
        stat.group().partition().equals(partition)
            && !stat.fileName().contains("/")
            && pending.rules().ownsFile(pending, pending.group(index), stat);
    if (!isOwn) {
      throw new WindrowException(
          "An executor named its output %s, which is no file of this plan in partition %s."
              .formatted(stat.path(), Partitions.label(partition)));
    }
  }

  private static void requireAsStated(Storage storage, String staged, WriteStat stat) {
    long bytes = storage.statFile(staged).map(StorageEntry::bytes).orElse(0L);
    boolean hasFooter = bytes == stat.bytes() && !stat.isLog();
    long rows = hasFooter ? Footers.rowCount(storage, staged) : stat.rows();
    if (bytes != stat.bytes() || rows != stat.rows()) {
      throw new WindrowException(
          "%s has %d bytes and %d rows, but its executor reported %d and %d."
              .formatted(storage.locationOf(staged), bytes, rows, stat.bytes(), stat.rows()));
    }
  }
}
