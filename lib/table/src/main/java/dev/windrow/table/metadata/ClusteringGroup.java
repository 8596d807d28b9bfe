package dev.windrow.table.metadata;

import java.util.List;

/**
 * Slices of one partition that are rewritten together.
 *
 * @param bytes the size of the inputs
 */
public record ClusteringGroup(List<Input> inputs, int outputFiles, long bytes) {
  /**
   * A slice by its files' names. Hudi's plans hold absolute paths, which in a copied table would
   * lead to the original.
   *
   * @param baseFile empty if the slice has only logs
   */
  public record Input(FileGroupId group, String baseFile, List<String> logFiles) {
    public Input {
      logFiles = List.copyOf(logFiles);
    }

    public String basePath() {
      return group.pathOf(baseFile);
    }
  }

  public ClusteringGroup {
    inputs = List.copyOf(inputs);
  }

  public String partition() {
    return inputs.get(0).group().partition();
  }
}
