package dev.windrow.table.metadata;

import dev.windrow.table.WindrowException;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.LogFile;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Slices of one partition that are rewritten together. Despite the name, compactions use it too.
 * {@code bytes} includes the logs.
 */
public record ClusteringGroup(List<Input> inputs, int outputFiles, long bytes, long logBytes) {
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

    public List<String> logPaths() {
      return logFiles.stream().map(group::pathOf).toList();
    }

    /** The base file, if there is one, then the logs. */
    public List<String> paths() {
      return baseFile.isEmpty()
          ? logPaths()
          : Stream.concat(Stream.of(basePath()), logPaths().stream()).toList();
    }

    /** The file by which messages and notes name the slice. */
    public String firstPath() {
      return baseFile.isEmpty() ? group.pathOf(logFiles.get(0)) : basePath();
    }

    /** The instant in the base file's name, or else the earliest in a log's. */
    public InstantTime baseInstant() {
      return BaseFile.parse(baseFile, 0)
          .map(BaseFile::instant)
          .or(
              () ->
                  logFiles.stream()
                      .flatMap(log -> LogFile.parse(log, 0).stream())
                      .map(LogFile::instant)
                      .min(Comparator.naturalOrder()))
          .orElseThrow(
              () -> new WindrowException("A plan names no data file of file group " + group + "."));
    }
  }

  public ClusteringGroup {
    inputs = List.copyOf(inputs);
  }

  /** A group of base files alone. */
  public ClusteringGroup(List<Input> inputs, int outputFiles, long bytes) {
    this(inputs, outputFiles, bytes, 0);
  }

  public int logFiles() {
    return inputs.stream().mapToInt(input -> input.logFiles().size()).sum();
  }

  public String partition() {
    return inputs.get(0).group().partition();
  }

  /** The base files and logs that it reads. */
  public long inputFiles() {
    return inputs.stream().mapToLong(input -> input.paths().size()).sum();
  }
}
