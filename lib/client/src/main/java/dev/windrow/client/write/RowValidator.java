package dev.windrow.client.write;

import dev.windrow.client.key.KeyScheme;
import dev.windrow.client.key.PartitionPaths;
import dev.windrow.client.key.RowFault;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.schema.LeafColumn;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Finds the rows that would fail a write, so that they can be left out of it. */
final class RowValidator {
  private final KeyScheme scheme;
  private final List<LeafColumn> ordering;
  private final UsablePartitions partitions;

  /** {@code ordering} are the columns in which every row needs a value. */
  RowValidator(KeyScheme scheme, List<LeafColumn> ordering, UsablePartitions partitions) {
    this.scheme = scheme;
    this.ordering = ordering;
    this.partitions = partitions;
  }

  Optional<RowFault> faultOf(RowBatch batch, int row, boolean needsPartition) {
    Optional<RowFault> fault = scheme.keys().faultOf(batch, row);
    if (fault.isEmpty()) {
      fault = missing(ordering, batch, row);
    }
    PartitionPaths paths = scheme.partitions();
    if (fault.isPresent() || !needsPartition || paths.fields().isEmpty()) {
      return fault;
    }
    String path = paths.pathOf(batch, row);
    return path != null && partitions.contains(path)
        ? Optional.empty()
        : paths
            .faultOf(batch, row)
            .or(
                () ->
                    partitions
                        .admit(Objects.requireNonNull(path))
                        .map(reason -> new RowFault(paths.fields().get(0).leaf().name(), reason)));
  }

  /** Says which ordering value a row lacks, if it lacks one. */
  static Optional<RowFault> missing(List<LeafColumn> ordering, RowBatch batch, int row) {
    for (LeafColumn leaf : ordering) {
      if (!batch.indexed(leaf.index()).hasValue(row)) {
        return Optional.of(
            new RowFault(
                leaf.name(),
                "the value is missing, and the table needs it to tell which version of a row is"
                    + " newer"));
      }
    }
    return Optional.empty();
  }
}
