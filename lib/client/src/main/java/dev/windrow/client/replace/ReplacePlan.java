package dev.windrow.client.replace;

import dev.windrow.table.metadata.FileGroupId;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an overwrite or a drop does. A dry run and the real run both give one.
 *
 * @param partitions ascending by path
 * @param clusterings the pending clusterings that lose these partitions. Windrow's go on without
 *     them, and Hudi's are cancelled.
 * @param failedWrites the writes of dead writers, which are rolled back first
 */
public record ReplacePlan(
    List<Partition> partitions, List<String> clusterings, List<String> failedWrites) {
  public static final ReplacePlan NOTHING = new ReplacePlan(List.of(), List.of(), List.of());

  /**
   * One partition.
   *
   * @param fileIds the file groups that are replaced, which are all that it has
   * @param bytes the size of their latest base files and logs
   * @param newRows how many rows it has afterwards
   */
  public record Partition(String path, List<String> fileIds, long bytes, long newRows) {}

  public List<String> paths() {
    return partitions.stream().map(Partition::path).toList();
  }

  public List<FileGroupId> groups() {
    return partitions.stream()
        .flatMap(
            partition ->
                partition.fileIds().stream().map(id -> new FileGroupId(partition.path(), id)))
        .toList();
  }

  public long bytes() {
    return partitions.stream().mapToLong(Partition::bytes).sum();
  }

  /** This plan, which was made under the lock, with the plans and writes that were ended before. */
  public ReplacePlan after(ReplacePlan earlier) {
    return new ReplacePlan(
        partitions, union(earlier.clusterings, clusterings), earlier.failedWrites);
  }

  public ReplacePlan withFailedWrites(List<String> writes) {
    return new ReplacePlan(partitions, clusterings, writes);
  }

  private static List<String> union(List<String> some, List<String> others) {
    return Stream.concat(some.stream(), others.stream()).distinct().sorted().toList();
  }
}
