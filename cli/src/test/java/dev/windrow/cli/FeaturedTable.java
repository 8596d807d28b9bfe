package dev.windrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.client.TableSpec;
import dev.windrow.client.settings.ClientSettings.TableType;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.table.TableProperties;
import dev.windrow.table.TableVersion;
import dev.windrow.table.codec.Json;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.Archives;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.SchemaBuilder;

/** A small table that is given the signs of a feature, and the commands that are run on it. */
final class FeaturedTable {
  static final String VIEW = ".hoodie/.aux/view_storage_conf.properties";
  static final String OPTIONS = ".hoodie/.aux/table_option.properties";

  final TestTable table;
  final List<String> settings = new ArrayList<>();
  private final Path root;
  private final Path rows;

  /** The type is cow or mor. */
  FeaturedTable(Path folder, String type) throws IOException {
    root = folder.resolve("t");
    rows = folder.resolve("rows.jsonl");
    Files.writeString(rows, "{\"id\":\"key-0\",\"score\":5,\"city\":\"a\"}\n");
    TableSpec spec =
        TableSpec.of(
                SchemaBuilder.record("row")
                    .fields()
                    .requiredString("id")
                    .requiredLong("score")
                    .optionalString("city")
                    .endRecord(),
                "id")
            .partitionBy("city");
    table =
        new TestTable(
                root,
                TableVersion.NINE,
                spec,
                type.equals("mor") ? TableType.MERGE_ON_READ : TableType.COPY_ON_WRITE)
            .commits(3, "a");
    TestTable.QUICK.forEach((key, value) -> settings.add(key + "=" + value));
  }

  Invocation run(String command, Object... arguments) {
    List<Object> words = new ArrayList<>(List.of(command));
    words.addAll(command.equals("run") ? List.of("--table", root) : List.of(root));
    words.addAll(List.of(arguments));
    settings.forEach(setting -> words.addAll(List.of("--set", setting)));
    return Invocation.of(words.toArray());
  }

  Invocation perform(String operation) {
    return switch (operation) {
      case "insert", "upsert" -> run("write", rows, "--op", operation);
      case "log-compact" -> run("compact", "--logs-only");
      default -> run(operation);
    };
  }

  void succeed(String operation) {
    Invocation outcome = perform(operation);
    assertThat(outcome.status()).as("%s: %s", operation, outcome.err()).isZero();
  }

  void put(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(
        root.resolve(path), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  /** Gives the files the ids of buckets, which no commit shows. */
  void numberFiles() throws IOException {
    int bucket = 0;
    for (FileSlice slice : table.slices()) {
      Path file = root.resolve(slice.asInput().basePath());
      String rest = file.getFileName().toString().substring(8);
      Files.move(file, file.resolveSibling("%08d%s".formatted(bucket++, rest)));
    }
  }

  /** Leaves one commit on the timeline, which wrote nothing. */
  private void forgetCommits() throws IOException {
    InstantTime last = table.commit();
    for (String path : table.files()) {
      if (path.startsWith(".hoodie/timeline/") && !path.contains(last.text())) {
        Files.delete(root.resolve(path));
      }
    }
  }

  private void removeRows() throws IOException {
    for (String path : table.files()) {
      if (!path.equals(TableProperties.PATH)) {
        Files.delete(root.resolve(path));
      }
    }
  }

  /** Adds a commit with the internal schema of schema-on-read. */
  private void numberColumns() {
    List<String> names = new ArrayList<>(MetaColumns.NAMES);
    names.addAll(List.of("id", "score", "city"));
    ObjectNode schema =
        Json.object()
            .put("max_column_id", names.size() - 1)
            .put("version_id", 0)
            .put("type", "record");
    ArrayNode fields = schema.putArray("fields");
    for (String name : names) {
      fields
          .addObject()
          .put("id", names.indexOf(name))
          .put("name", name)
          .put("optional", !name.equals("id") && !name.equals("score"))
          .put("type", name.equals("score") ? "long" : "string");
    }
    Archives.commit(table, Map.of("latest_schema", Json.print(schema)));
  }

  /** Takes steps such as "upsert; set index.type=BUCKET". */
  FeaturedTable after(String steps) throws IOException {
    for (String step : steps.split("; ", -1)) {
      apply(step);
    }
    return this;
  }

  JsonNode doctor() {
    return Json.parseObject(run("doctor", "--json").out().getBytes(UTF_8));
  }

  private void apply(String step) throws IOException {
    String[] words = step.split(" ", 3);
    Path properties = root.resolve(TableProperties.PATH);
    switch (words[0]) {
      case "property" -> put(TableProperties.PATH, words[1] + "\n");
      case "set" -> settings.add(words[1]);
      case "file" -> put(words[1], words.length > 2 ? words[2] + "\n" : "");
      case "overwrite" ->
          table.put(
              InstantFile.requested(new InstantTime("29990101000000000"), Action.REPLACE_COMMIT));
      case "empty" -> removeRows();
      case "ids" -> numberColumns();
      case "number" -> numberFiles();
      case "forget" -> forgetCommits();
      case "metadata" -> {
        put(".hoodie/metadata/" + TableProperties.PATH, Files.readString(properties));
        put(TableProperties.PATH, "hoodie.table.metadata.partitions=" + words[1] + "\n");
      }
      case "cut" -> {
        Path file = root.resolve(words[1] + "/hoodie.properties");
        List<String> lines = Files.readAllLines(file);
        Files.copy(file, file.resolveSibling("hoodie.properties.backup"));
        Files.write(file, lines.stream().filter(line -> !line.matches(words[2])).toList());
      }
      default -> succeed(step);
    }
  }
}
