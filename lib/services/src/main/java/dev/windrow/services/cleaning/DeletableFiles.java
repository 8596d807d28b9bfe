package dev.windrow.services.cleaning;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.CleanPlan;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileGroupVersions;
import dev.windrow.table.view.LogFile;
import dev.windrow.table.view.PartitionListings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The files of a clean plan that may be deleted now. Each is checked again, since the plan may be
 * old, made by Hudi, or copied here with the table.
 *
 * @param files in the plan's order. One that is already gone has no bytes.
 * @param refusals why each of the plan's other files stays, by its path
 * @param sparesFiles whether a savepoint or a pending plan has come to need one of them
 */
public record DeletableFiles(
    List<FileGroupVersions.DataFile> files, Map<String, String> refusals, boolean sparesFiles) {
  static DeletableFiles of(CleanPlan plan, Table table, Timeline timeline) {
    RetainedSlices retained = RetainedSlices.read(timeline);
    PartitionListings listings = new PartitionListings(table.storage());
    Function<String, List<FileGroupVersions>> lister =
        FileGroupVersions.lister(table, timeline, listings);
    List<FileGroupVersions.DataFile> files = new ArrayList<>();
    Map<String, String> refusals = new TreeMap<>();
    Map<String, String> kept = new HashMap<>();
    Map<String, List<String>> byPartition = new TreeMap<>();
    for (String path : new LinkedHashSet<>(plan.files())) {
      if (isDataPath(path)) {
        byPartition
            .computeIfAbsent(RelativePaths.parent(path), first -> new ArrayList<>())
            .add(path);
      } else {
        refusals.put(path, "it is no data file of this table");
      }
    }
    listings.expect(byPartition.keySet());
    byPartition.forEach(
        (partition, paths) -> {
          Map<String, Long> free = new HashMap<>();
          lister.apply(partition).forEach(group -> classify(group, retained, free, kept));
          Set<String> others =
              table
                  .storage()
                  .statFiles(paths.stream().filter(path -> !free.containsKey(path)).toList())
                  .keySet();
          for (String path : paths) {
            Long bytes = free.get(path);
            if (bytes != null || !others.contains(path)) {
              files.add(new FileGroupVersions.DataFile(path, bytes == null ? 0 : bytes));
            } else {
              refusals.put(path, kept.getOrDefault(path, "it belongs to no superseded slice"));
            }
          }
        });
    return new DeletableFiles(
        files, refusals, refusals.keySet().stream().anyMatch(kept::containsKey));
  }

  public long bytes() {
    return files.stream().mapToLong(FileGroupVersions.DataFile::bytes).sum();
  }

  private static void classify(
      FileGroupVersions group,
      RetainedSlices retained,
      Map<String, Long> free,
      Map<String, String> kept) {
    for (RetainedSlices.OldSlice slice : retained.oldSlices(group, 1)) {
      Optional<String> holder = retained.reasonToRetain(slice);
      for (FileGroupVersions.DataFile file : slice.version().files()) {
        holder.ifPresentOrElse(
            who -> kept.put(file.path(), who + " needs it"),
            () -> free.put(file.path(), file.bytes()));
      }
    }
    if (retained.replacementOf(group.group()).isPresent()) {
      group.strays().forEach(file -> free.put(file.path(), file.bytes()));
    }
  }

  private static boolean isDataPath(String path) {
    String name = RelativePaths.name(path);
    return path.indexOf('\0') < 0
        && Arrays.stream(path.split("/", -1)).noneMatch(Set.of("", ".", "..", ".hoodie")::contains)
        && (BaseFile.parse(name, 0).isPresent() || LogFile.parseEither(name).isPresent());
  }
}
