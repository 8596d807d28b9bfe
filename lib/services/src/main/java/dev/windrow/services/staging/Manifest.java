package dev.windrow.services.staging;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.codec.Json;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.WriteStat;
import java.util.List;

/**
 * The output of one attempt at one group. It is written last, so it proves the files complete.
 *
 * @param files in the order of their staged names
 * @param merges one for each slice whose logs were applied
 */
public record Manifest(
    int group, String attempt, String executor, List<WriteStat> files, List<AppliedLogs> merges) {
  public Manifest {
    files = List.copyOf(files);
    merges = List.copyOf(merges);
  }

  /** The manifest of a group without logs. */
  public Manifest(int group, String attempt, String executor, List<WriteStat> files) {
    this(group, attempt, executor, files, List.of());
  }

  private record Required(int group, String attempt, String executor, List<WriteStat> files) {}

  /** A stored manifest may lack the merges, and then has none. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Manifest read(JsonNode tree) {
    Required stored = Json.fromTree(tree, Required.class);
    return new Manifest(
        stored.group,
        stored.attempt,
        stored.executor,
        stored.files,
        Json.list(tree.path("merges"), merge -> Json.fromTree(merge, AppliedLogs.class)));
  }

  public long rows() {
    return files.stream().mapToLong(WriteStat::rows).sum();
  }

  public long bytes() {
    return files.stream().mapToLong(WriteStat::bytes).sum();
  }

  /** The slices whose logs the executor applied. */
  public List<ClusteringGroup.Input> mergedSlices() {
    return merges.stream().map(AppliedLogs::slice).toList();
  }
}
