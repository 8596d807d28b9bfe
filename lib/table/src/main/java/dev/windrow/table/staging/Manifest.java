package dev.windrow.table.staging;

import dev.windrow.table.metadata.WriteStat;
import java.util.List;

/**
 * What one attempt made of one group. It is written after the files, and proves them whole.
 *
 * @param files in the order of their staged names
 */
public record Manifest(int group, String attempt, String executor, List<WriteStat> files) {
  public Manifest {
    files = List.copyOf(files);
  }

  public long rows() {
    return files.stream().mapToLong(WriteStat::rows).sum();
  }
}
