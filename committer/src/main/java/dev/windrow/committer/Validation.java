package dev.windrow.committer;

import dev.windrow.rewrite.Footers;
import dev.windrow.table.TransientException;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.staging.Attempt;
import dev.windrow.table.staging.Manifest;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.Partitions;
import java.util.List;

/** Checks staged files against their manifests and their inputs, trusting no executor's count. */
final class Validation {
  private Validation() {}

  /** Throws unless each group's outputs are whole and have as many rows as its inputs. */
  static void require(PendingPlan pending, List<Manifest> manifests) {
    for (int index = 0; index < manifests.size(); index++) {
      try {
        require(pending, index, manifests.get(index));
      } catch (TransientException mayPass) {
        throw mayPass;
      } catch (WindrowException invalid) {
        throw new GroupFailure(index, invalid);
      }
    }
  }

  private static void require(PendingPlan pending, int index, Manifest manifest) {
    Storage storage = pending.table().storage();
    ClusteringGroup group = pending.plan().groups().get(index);
    Attempt attempt = pending.staging().attempt(index, manifest.attempt());
    for (int file = 0; file < manifest.files().size(); file++) {
      WriteStat stat = manifest.files().get(file);
      requireOwnName(pending, group, stat);
      requireAsStated(storage, attempt.stagedPath(file), stat);
    }
    long inputRows =
        group.inputs().stream()
            .mapToLong(input -> Footers.rowCount(storage, input.basePath()))
            .sum();
    if (inputRows != manifest.rows()) {
      throw new WindrowException(
          "The %d files of group %d, from %s on, hold %d rows, but their rewrite has %d."
              .formatted(
                  group.inputs().size(),
                  index,
                  storage.locationOf(group.inputs().get(0).basePath()),
                  inputRows,
                  manifest.rows()));
    }
  }

  private static void requireOwnName(PendingPlan pending, ClusteringGroup group, WriteStat stat) {
    boolean isOwn =
        stat.group().partition().equals(group.partition())
            && !stat.fileName().contains("/")
            && BaseFile.parse(stat.fileName(), stat.bytes())
                .filter(file -> file.instant().equals(pending.time()))
                .filter(file -> file.fileId().equals(stat.group().fileId()))
                .isPresent();
    if (!isOwn) {
      throw new WindrowException(
          "An executor named its output %s, which is no file of this plan in partition %s."
              .formatted(stat.path(), Partitions.label(group.partition())));
    }
  }

  private static void requireAsStated(Storage storage, String staged, WriteStat stat) {
    long bytes = storage.stat(staged).map(StorageEntry::bytes).orElse(0L);
    long rows = bytes == stat.bytes() ? Footers.rowCount(storage, staged) : stat.rows();
    if (bytes != stat.bytes() || rows != stat.rows()) {
      throw new WindrowException(
          "%s has %d bytes and %d rows, but its executor reported %d and %d."
              .formatted(storage.locationOf(staged), bytes, rows, stat.bytes(), stat.rows()));
    }
  }
}
