package dev.windrow.services.plan;

import dev.windrow.rewrite.Footers;
import dev.windrow.services.staging.Manifest;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.storage.Storage;
import java.util.List;
import java.util.Set;

/** Checks a group's outputs against its inputs' footers, trusting no executor's total. */
public record RowCounts(Storage storage, ClusteringGroup group, Manifest manifest) {
  /** Throws unless the executor applied the logs of each of these slices that has any. */
  public void requireLogsApplied(List<ClusteringGroup.Input> inputs) {
    if (!Set.copyOf(manifest.mergedSlices())
        .containsAll(inputs.stream().filter(input -> !input.logFiles().isEmpty()).toList())) {
      throw logsLeftOut();
    }
  }

  /** Throws unless the executor wrote one file for each slice that it merged. */
  public void requireFilePerSlice() {
    if (manifest.files().size() != manifest.merges().size()) {
      throw logsLeftOut();
    }
  }

  /** Throws unless the outputs have the rows of these base files, as their logs changed them. */
  public void requireRowsOf(List<ClusteringGroup.Input> inputs) {
    long inputRows =
        ParallelRequests.to(storage)
                .map(
                    inputs.stream().filter(input -> !input.baseFile().isEmpty()).toList(),
                    input -> Footers.committedRowCount(storage, input.basePath()))
                .stream()
                .mapToLong(Long::longValue)
                .sum()
            + manifest.merges().stream()
                .mapToLong(merge -> merge.inserts() - merge.deletes())
                .sum();
    if (inputRows != manifest.rows()) {
      throw new WindrowException(
          "The %d files of group %d, from %s on, hold %d rows, but their rewrite has %d."
              .formatted(
                  group.inputs().size(),
                  manifest.group(),
                  firstFile(),
                  inputRows,
                  manifest.rows()));
    }
  }

  private WindrowException logsLeftOut() {
    return new WindrowException(
        "The rewrite of group %d, from %s on, leaves out log files."
            .formatted(manifest.group(), firstFile()));
  }

  private String firstFile() {
    return storage.locationOf(group.inputs().get(0).firstPath());
  }
}
