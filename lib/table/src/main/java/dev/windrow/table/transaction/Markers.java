package dev.windrow.table.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.windrow.table.TableVersion;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.view.LogFile;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The empty files by which a rollback, Hudi's too, finds an instant's data files. Each is created
 * before its data file, and nothing else may lie among them.
 */
public record Markers(Storage storage, InstantTime instant) {
  public static final String FOLDER = ".hoodie/.temp";

  private static final String CREATE = ".marker.CREATE";
  private static final String MERGE = ".marker.MERGE";

  private static final String APPEND = ".marker.APPEND";

  /** Hudi's timeline server keeps markers as the lines of such files. */
  private static final Pattern BATCH = Pattern.compile("MARKERS\\d+");

  /** Announces the first file of a new file group. */
  public void markCreated(String dataPath) {
    storage.createIfAbsent(folder() + "/" + dataPath + CREATE, new byte[0]);
  }

  /** Announces the next base file of a group that exists. */
  public void markMerged(String dataPath) {
    storage.createIfAbsent(folder() + "/" + dataPath + MERGE, new byte[0]);
  }

  /** Announces a new log file, with the kind of marker that Hudi expects on this version. */
  public void markLog(String dataPath, TableVersion version) {
    storage.createIfAbsent(
        folder() + "/" + dataPath + (version.marksLogsAsCreated() ? CREATE : APPEND), new byte[0]);
  }

  /** Announces those of these existing files that have no marker, so that a rollback finds them. */
  public void markAll(List<String> dataPaths, TableVersion version) {
    Set<String> marked = marked(List.of(CREATE, MERGE, APPEND)).collect(toSet());
    for (String path : dataPaths.stream().filter(path -> !marked.contains(path)).toList()) {
      if (LogFile.parse(RelativePaths.name(path), 0).isPresent()) {
        markLog(path, version);
      } else {
        markCreated(path);
      }
    }
  }

  /** The announced files, relative to the table. Only names with this instant in them count. */
  public List<String> markedFiles() {
    return marked(List.of(CREATE, MERGE, APPEND))
        .filter(path -> isNamedAfter(instant, path))
        .toList();
  }

  /** The announced logs of version 6 that bear an earlier instant, and that writes may share. */
  public List<String> markedSharedLogs() {
    return marked(List.of(APPEND)).filter(path -> !isNamedAfter(instant, path)).toList();
  }

  /** Whether a data file is this write's alone, so that a rollback may delete it. */
  public static boolean isNamedAfter(InstantTime write, String dataPath) {
    return dataPath.endsWith("_" + write + ".parquet")
        || LogFile.parseEither(RelativePaths.name(dataPath))
            .filter(log -> log.instant().equals(write))
            .isPresent();
  }

  private Stream<String> marked(List<String> kinds) {
    return all().stream()
        .flatMap(
            marker ->
                kinds.stream()
                    .filter(marker::endsWith)
                    .map(kind -> marker.substring(0, marker.length() - kind.length())))
        .sorted();
  }

  /** Whether files are announced, and each of them is the first of a new file group. */
  public boolean announceOnlyNewGroups() {
    List<String> markers = all().stream().filter(name -> name.contains(".marker.")).toList();
    return !markers.isEmpty()
        && markers.stream().allMatch(name -> name.endsWith(".parquet" + CREATE));
  }

  /** Whether there is any marker, of whatever kind and writer. */
  public boolean exist() {
    return !storage.list(folder()).isEmpty();
  }

  /** Whether a Hudi writer has begun to write under this instant. Windrow has no such file. */
  public boolean writtenByHudi() {
    return storage.hasFile(folder() + "/MARKERS.type");
  }

  public void deleteAll() {
    storage.deleteTree(folder());
  }

  private List<String> all() {
    return storage.listTree(folder()).stream()
        .map(StorageEntry::name)
        .flatMap(
            path ->
                BATCH.matcher(path).matches()
                    ? storage.read(folder() + "/" + path).stream()
                        .flatMap(bytes -> new String(bytes, UTF_8).lines())
                    : Stream.of(path))
        .toList();
  }

  private String folder() {
    return FOLDER + "/" + instant;
  }
}
