package dev.windrow.release;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;

/**
 * Takes one small table through all that makes Windrow store something, and keeps count of the rows
 * that it should have. A name is the type and the version, as in {@code mor-8}.
 */
final class SampleTable {
  static final List<String> NAMES = List.of("cow-6", "cow-8", "cow-9", "mor-6", "mor-8", "mor-9");
  static final String HEADER = "id,city,fare";

  private static final String FAILURE = "The disk is full";
  private static final List<String> CITIES = List.of("bern", "kyiv", "oslo", "rome");
  private static final String SCHEMA =
      """
      {"type": "record", "name": "ride", "fields": [
        {"name": "id", "type": "long"},
        {"name": "city", "type": "string"},
        {"name": "fare", "type": "long"}]}
      """;

  private final Cli cli;
  private final String name;
  private final Map<Integer, String> rows = new TreeMap<>();
  private final Map<Integer, String> changes = new TreeMap<>();
  private int writes;

  private SampleTable(Cli cli, String name) {
    this.cli = cli.with("windrow.rewrite.threads", "1");
    this.name = name;
  }

  /** Creates every sample table, with two commits of small files. */
  static List<SampleTable> createAll(Cli cli) throws IOException {
    Files.writeString(cli.folder().resolve("ride.avsc"), SCHEMA);
    List<SampleTable> tables = new ArrayList<>();
    for (String name : NAMES) {
      SampleTable table = new SampleTable(cli, name);
      cli.run(
          "create %s --schema ~/ride.avsc --key id --partition-by city --type %s --table-version %s"
              .formatted(table.location(), name.substring(0, 3), name.substring(4)));
      table.write("bulk-insert", 0, 8);
      table.write("bulk-insert", 8, 16);
      tables.add(table);
    }
    return tables;
  }

  static String locationOf(String name) {
    return FolderFileSystem.ROOT + "/" + name;
  }

  /** The command that makes and finishes the kind of plan that this table has pending. */
  static String planCommandOf(String name) {
    return name.startsWith("mor") ? "compact" : "cluster";
  }

  String name() {
    return name;
  }

  String location() {
    return locationOf(name);
  }

  /** Updates and deletes rows, and completes a plan. */
  void change() throws IOException {
    write("upsert", 2, 6);
    write("delete", 6, 8);
    cli.run(planCommandOf(name) + " " + location());
    write("upsert", 0, 4);
    write("upsert", 1, 3);
  }

  /** Leaves a clean with its notes, and an archive. */
  void cleanAndArchive() throws IOException {
    Cli brief = withShortHistory(cli);
    assertThat(brief.json("clean " + location()).path("files")).as(name).isNotEmpty();
    assertThat(brief.json("archive " + location()).path("archived")).as(name).isNotEmpty();
  }

  static Cli withShortHistory(Cli cli) {
    return cli.with("hoodie.clean.commits.retained", "1")
        .with("hoodie.keep.min.commits", "2")
        .with("hoodie.keep.max.commits", "3");
  }

  /** Takes a checkpoint while a write that began before the last commit is still running. */
  void takeCheckpoint() throws IOException {
    AtomicBoolean isTaken = new AtomicBoolean();
    Files.createDirectories(expected());
    FolderFileSystem.listener =
        path -> {
          if (path.endsWith(".parquet") && !isTaken.getAndSet(true)) {
            write("bulk-insert", 20, 24);
            cli.rows("%s --checkpoint-file ~/expected/%s/checkpoint".formatted(location(), name));
            changes.clear();
          }
        };
    try {
      write("bulk-insert", 16, 20);
    } finally {
      FolderFileSystem.listener = FolderFileSystem.Listener.NONE;
    }
    assertThat(expected().resolve("checkpoint")).content().contains("+");
    write("upsert", 8, 11);
    write("delete", 12, 13);
  }

  /**
   * Fails a clustering of one partition on damaged pages, which leaves a set-aside note and a
   * rollback. The files are then mended with their old times, so that the note stays in force.
   */
  void setFilesAside() throws IOException {
    Map<Path, byte[]> whole = new TreeMap<>();
    for (Path file : Folders.filesUnder(folder().resolve("rome"))) {
      if (file.toString().endsWith(".parquet")) {
        byte[] bytes = Files.readAllBytes(file);
        whole.put(file, bytes.clone());
        int footerBytes = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getInt(bytes.length - 8);
        Arrays.fill(bytes, 4, bytes.length - 8 - footerBytes, (byte) -1);
        overwrite(file, bytes);
      }
    }
    fail(cli.with("hoodie.clustering.plan.strategy.partition.selected", "rome"), "cluster");
    for (Map.Entry<Path, byte[]> file : whole.entrySet()) {
      overwrite(file.getKey(), file.getValue());
    }
    assertThat(folder().resolve(".hoodie/.windrow/set-aside")).isNotEmptyDirectory();
  }

  private static void overwrite(Path file, byte[] bytes) throws IOException {
    FileTime modified = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(Files.write(file, bytes), modified);
  }

  /** Leaves a plan pending, at a stage that differs from table to table. */
  void stopPlan() throws IOException {
    String published = ".*/" + name + "/[a-z]+/[^/]+\\.parquet";
    switch (name) {
      case "cow-6", "mor-6" -> stopAt(published);
      case "cow-9", "mor-8" -> stopAt(".*/manifest\\.json");
      case "cow-8" -> {
        stopAt(".*\\.clustering\\.requested");
        List<Path> plans =
            Folders.filesUnder(folder()).stream()
                .filter(file -> file.toString().endsWith(".clustering.requested"))
                .toList();
        PlanFiles.removeNotes(plans.get(plans.size() - 1));
        stopAt(published);
      }
      default -> {
        failCompaction();
        stopAt(published);
      }
    }
  }

  /** Writes down the rows, and those changed since the checkpoint, without asking Windrow. */
  void writeExpectedRows() throws IOException {
    Files.write(expected().resolve("rows.csv"), rows.values());
    Files.write(expected().resolve("changes.csv"), changes.values());
  }

  Path expected() {
    return cli.folder().resolve("expected").resolve(name);
  }

  private Path folder() {
    return cli.folder().resolve("lake").resolve(name);
  }

  private void write(String operation, int from, int to) throws IOException {
    int write = ++writes;
    Map<Integer, String> written = new TreeMap<>();
    IntStream.range(from, to)
        .forEach(
            id -> written.put(id, "%d,%s,%d".formatted(id, CITIES.get(id % 4), 100 * write + id)));
    String input = "%s-%d.csv".formatted(name, write);
    Files.write(
        cli.folder().resolve(input),
        Stream.concat(Stream.of(HEADER), written.values().stream()).toList());
    cli.run("write %s ~/%s --op %s".formatted(location(), input, operation));
    for (Map<Integer, String> kept : List.of(rows, changes)) {
      if (operation.equals("delete")) {
        kept.keySet().removeAll(written.keySet());
      } else {
        kept.putAll(written);
      }
    }
  }

  private void fail(Cli given, String command) {
    Cli.Result result =
        given.with("windrow.task.max.attempts", "1").attempt(command + " " + location());
    assertThat(result.status()).as("%s", result).isEqualTo(1);
  }

  /** Empties the new files as they are published, so that the compaction begins a second round. */
  private void failCompaction() {
    FolderFileSystem.listener =
        path -> {
          if (path.matches(".*/" + name + "/[a-z]+/[^/]+\\.parquet")) {
            Files.write(folder().resolve(path.replaceFirst(".*/" + name + "/", "")), new byte[0]);
          }
        };
    try {
      fail(cli, "compact");
    } finally {
      FolderFileSystem.listener = FolderFileSystem.Listener.NONE;
    }
  }

  /**
   * Runs a plan whose first attempt fails, and puts the table back as it was when the first file
   * with such a path appeared. That is what a kill at that moment would have left.
   */
  private void stopAt(String pathPattern) throws IOException {
    Path copy = cli.folder().resolve("stopped");
    AtomicBoolean hasFailed = new AtomicBoolean();
    FolderFileSystem.listener =
        path -> {
          if (path.endsWith(".staged") && !hasFailed.getAndSet(true)) {
            throw new IOException(FAILURE);
          }
          if (path.matches(pathPattern) && !Files.exists(copy)) {
            Folders.copy(folder(), copy);
          }
        };
    try {
      cli.with("hoodie.clustering.plan.strategy.max.num.groups", "2")
          .run(planCommandOf(name) + " " + location());
    } finally {
      FolderFileSystem.listener = FolderFileSystem.Listener.NONE;
    }
    FileUtil.fullyDelete(folder().toFile());
    Files.move(copy, folder());
    // The lock would hold up the next command for a lease.
    Files.deleteIfExists(folder().resolve(".hoodie/lock"));
  }
}
