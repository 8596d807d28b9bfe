package dev.windrow.interop;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A local table's files, looked at without Windrow's code or Hudi's. */
public record TableFiles(Path folder) {
  private static final Pattern INSTANT_FILE = Pattern.compile("\\d+(_\\d+)?(\\.[a-z]+)+");

  /** Unpacks an archive that holds one table in one folder. */
  public static TableFiles unzip(Path archive, Path target) throws IOException {
    try (java.nio.file.FileSystem zip = java.nio.file.FileSystems.newFileSystem(archive);
        Stream<Path> found =
            Files.find(zip.getPath("/"), 2, (path, kind) -> path.endsWith(".hoodie"))) {
      Path table = requireNonNull(found.findFirst().orElseThrow().getParent());
      return new TableFiles(table).copyTo(target);
    }
  }

  /** Copies the table with its modification times, which version 6 takes for completion times. */
  public TableFiles copyTo(Path target) throws IOException {
    try (Stream<Path> walk = Files.walk(folder)) {
      for (Path source : walk.toList()) {
        Path copy = target.resolve(folder.relativize(source).toString());
        if (Files.isDirectory(source)) {
          Files.createDirectories(copy);
        } else {
          Files.setLastModifiedTime(Files.copy(source, copy), Files.getLastModifiedTime(source));
        }
      }
    }
    return new TableFiles(target);
  }

  /** Every file's bytes, by its path in the table. */
  public SortedMap<String, ByteBuffer> contents() throws IOException {
    SortedMap<String, ByteBuffer> contents = new TreeMap<>();
    try (Stream<Path> walk = Files.walk(folder)) {
      for (Path file : walk.filter(Files::isRegularFile).toList()) {
        contents.put(folder.relativize(file).toString(), ByteBuffer.wrap(Files.readAllBytes(file)));
      }
    }
    return contents;
  }

  /** The files that hold the settings and index definitions of the table and its metadata table. */
  public SortedMap<String, ByteBuffer> definitions() throws IOException {
    SortedMap<String, ByteBuffer> contents = contents();
    contents.keySet().removeIf(file -> !file.matches(".*/(hoodie\\.properties|index\\.json)"));
    return contents;
  }

  /** A value of {@code hoodie.properties}, or empty text. */
  public String property(String key) throws IOException {
    Properties properties = new Properties();
    try (InputStream file = Files.newInputStream(folder.resolve(".hoodie/hoodie.properties"))) {
      properties.load(file);
    }
    return properties.getProperty(key, "");
  }

  /** The paths of all base files, live or not. */
  public List<String> baseFiles() throws IOException {
    return contents().keySet().stream()
        .filter(file -> file.endsWith(".parquet") && !file.startsWith(".hoodie"))
        .toList();
  }

  public Path timelineFolder() {
    Path own = folder.resolve(".hoodie/timeline");
    return Files.isDirectory(own) ? own : folder.resolve(".hoodie");
  }

  /** The names of the active instant files, oldest first. */
  public List<String> timeline() throws IOException {
    try (Stream<Path> files = Files.list(timelineFolder())) {
      return files
          .map(file -> String.valueOf(file.getFileName()))
          .filter(INSTANT_FILE.asMatchPredicate())
          .sorted()
          .toList();
    }
  }

  /** The names of an action's completed files, oldest first. */
  public List<String> completed(String action) throws IOException {
    return timeline().stream().filter(name -> name.endsWith("." + action)).toList();
  }

  /** The times of the instants that have no completed file. */
  public Set<String> pending() throws IOException {
    List<String> timeline = timeline();
    Set<String> times =
        timeline.stream().map(TableFiles::timeOf).collect(toCollection(TreeSet::new));
    timeline.stream().filter(TableFiles::isCompleted).forEach(name -> times.remove(timeOf(name)));
    return times;
  }

  /** Deletes an instant's completed file, which leaves it inflight with nobody working on it. */
  public void reopen(String time) throws IOException {
    for (String name : timeline()) {
      if (timeOf(name).equals(time) && isCompleted(name)) {
        Files.delete(timelineFolder().resolve(name));
      }
    }
  }

  private static boolean isCompleted(String instantFile) {
    return !instantFile.endsWith(".requested") && !instantFile.endsWith(".inflight");
  }

  /** The requested time in an instant file's name. */
  public static String timeOf(String instantFile) {
    return instantFile.replaceFirst("\\D.*", "");
  }
}
