package dev.windrow.services.lake;

import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.settings.Settings;
import java.util.List;

/**
 * What some work on a table gains, and what it costs.
 *
 * @param files how many fewer files a reader opens afterwards
 * @param bytes the input that is rewritten
 */
public record Need(long files, long bytes) {
  public static final Need NONE = new Need(0, 0);

  /** Planning and committing take about as long as rewriting this much. */
  private static final long FIXED_COST = 16 << 20;

  private static final double GIB = 1 << 30;

  /** A group that leaves as many files as it reads brings order, which counts as one file. */
  public static Need of(List<ClusteringGroup> groups) {
    return groups.stream()
        .map(
            group -> new Need(Math.max(1, group.inputFiles() - group.outputFiles()), group.bytes()))
        .reduce(NONE, Need::plus);
  }

  public Need plus(Need other) {
    return new Need(files + other.files, bytes + other.bytes);
  }

  /** The files gained for each GiB rewritten. */
  public double score() {
    return files * GIB / (bytes + FIXED_COST);
  }

  /** The score, multiplied by the table's priority. */
  public double scoreFor(Settings ofTable) {
    return score() * ofTable.get(LakeSettings.PRIORITY);
  }
}
