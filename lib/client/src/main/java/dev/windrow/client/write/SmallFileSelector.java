package dev.windrow.client.write;

import dev.windrow.client.settings.ClientSettings;
import dev.windrow.table.view.FileGroupClaims;
import dev.windrow.table.view.FileSlice;
import java.util.Comparator;
import java.util.Iterator;

/** Chooses the stored files that take a write's new rows. */
final class SmallFileSelector {
  private SmallFileSelector() {}

  /**
   * Chooses files that are rewritten anyway, then the smallest. It runs under the lock and skips
   * groups that a pending instant names, so new rows alone never conflict with a plan or another
   * insert. A group that has or gets a log takes none.
   */
  static void choose(
      WriteContext context, RowRoutes routes, WriteSnapshot now, FileGroupClaims claims) {
    long maxBytes = context.maxFileBytes();
    // A file that was rolled at its limit ends a little below it.
    long limit =
        Math.min(context.table().settings().get(ClientSettings.SMALL_FILE_BYTES), maxBytes / 6 * 5);
    for (RowRoutes.Partition partition : routes.partitions()) {
      if (partition.newBytes == 0 || limit == 0) {
        continue;
      }
      Iterator<FileSlice> small =
          now.slices(partition.path).stream()
              .filter(
                  slice ->
                      slice.baseBytes() < limit
                          && !slice.hasLogFiles()
                          && canTakeRows(context, partition, slice)
                          && slice.doubt().isEmpty()
                          && claims.claimant(slice).isEmpty())
              .sorted(
                  Comparator.comparing(
                          (FileSlice slice) -> !partition.groups.containsKey(slice.group()))
                      .thenComparingLong(FileSlice::baseBytes))
              .toList()
              .iterator();
      for (long left = partition.newBytes; left > 0 && small.hasNext(); ) {
        FileSlice slice = small.next();
        routes.topUp(slice);
        left -= maxBytes - slice.baseBytes();
      }
    }
  }

  private static boolean canTakeRows(
      WriteContext context, RowRoutes.Partition partition, FileSlice slice) {
    RowRoutes.Group group = partition.groups.get(slice.group());
    return group == null || !(context.writesLogs() || group.isMerged);
  }
}
