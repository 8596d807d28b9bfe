package dev.windrow.interop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A table as Hudi reads and writes it. Settings are written {@code key=value}. */
public final class HudiTable {
  private static final AtomicInteger NAMES = new AtomicInteger();

  private final Hudi hudi;
  private final String location;
  private final List<String> writerSettings;
  private final String name = "t" + NAMES.incrementAndGet();
  private boolean inCatalog;

  /**
   * Names a table that exists or is about to be created.
   *
   * @param writerSettings what every write sets
   */
  public HudiTable(Hudi hudi, Path folder, String... writerSettings) {
    this(hudi, folder.toString(), writerSettings);
  }

  /** The same, for a path or a Hadoop URI. */
  public HudiTable(Hudi hudi, String location, String... writerSettings) {
    this.hudi = hudi;
    this.location = location;
    this.writerSettings = List.of(writerSettings);
  }

  /**
   * Creates the table.
   *
   * @param clauses what follows {@code using hudi}: partitioning and properties
   */
  public HudiTable create(String columns, String clauses) throws IOException {
    inCatalog = true;
    execute(
        "create table $table (%s) using hudi %s location '%s'"
            .formatted(columns, clauses, location));
    return this;
  }

  /** The folder of a table on local disk. */
  public Path folder() {
    return Path.of(location);
  }

  public TableFiles files() {
    return new TableFiles(folder());
  }

  public HudiTable copyTo(Path target) throws IOException {
    files().copyTo(target);
    return new HudiTable(hudi, target, writerSettings.toArray(String[]::new));
  }

  /** Commits a query's rows as new files, however small. */
  public void bulkInsert(String query, String... settings) throws IOException {
    write("bulk_insert", query, settings);
  }

  /** Commits a query's rows, which Hudi adds to small files that exist. */
  public void insert(String query, String... settings) throws IOException {
    write("insert", query, settings);
  }

  public void upsert(String query, String... settings) throws IOException {
    write("upsert", query, settings);
  }

  private void write(String operation, String query, String... settings) throws IOException {
    execute(
        "insert into $table " + query,
        Stream.concat(
                Stream.of("hoodie.spark.sql.insert.into.operation=" + operation),
                Stream.of(settings))
            .toArray(String[]::new));
  }

  /**
   * Writes through Spark's data source, which unlike SQL lets the rows make or change the schema.
   */
  public void append(String query, String... options) throws IOException {
    List<String> words = new ArrayList<>(List.of(SparkDriver.APPEND, query, "path=" + location));
    if (Files.exists(folder().resolve(".hoodie"))) {
      words.add("hoodie.table.name=" + files().property("hoodie.table.name"));
    }
    words.addAll(writerSettings);
    words.addAll(List.of(options));
    hudi.sql(List.of(String.join(SparkDriver.WORD_SEPARATOR, words)));
  }

  /** Runs a statement that calls the table {@code $table}, and gives its rows. */
  public List<ObjectNode> execute(String statement, String... settings) throws IOException {
    List<String> script = new ArrayList<>();
    Stream.concat(writerSettings.stream(), Stream.of(settings))
        .forEach(setting -> script.add("set " + setting));
    if (!inCatalog) {
      script.add("create table %s using hudi location '%s'".formatted(name, location));
      inCatalog = true;
    }
    script.add(statement.replace("$table", name));
    return hudi.sql(script);
  }

  /** Every row with every column, Hudi's five too. */
  public List<ObjectNode> rows(String... options) throws IOException {
    return query("select * from $table", options);
  }

  /** The bytes of the base files that Hudi's data skipping leaves of a filter. */
  public long bytesRead(String filter) throws IOException {
    return query(
            SparkDriver.SCAN + SparkDriver.WORD_SEPARATOR + "select 1 from $table where " + filter,
            "hoodie.metadata.enable=true",
            "hoodie.enable.data.skipping=true",
            "hoodie.metadata.index.column.stats.enable=true",
            "hoodie.fileIndex.dataSkippingFailureMode=strict")
        .get(0)
        .path("bytes")
        .asLong();
  }

  /** Runs a query that calls the table {@code $table}, with a reader that has cached nothing. */
  public List<ObjectNode> query(String query, String... options) throws IOException {
    List<String> script = new ArrayList<>();
    StringJoiner quoted = new StringJoiner(", ").add("path '" + location + "'");
    for (String option : options) {
      // Hudi takes some read options from the session and others from the relation.
      script.add("set " + option);
      quoted.add("'" + option.replaceFirst("=", "' '") + "'");
    }
    script.add("create temporary view reader using hudi options (" + quoted + ")");
    script.add(query.replace("$table", "reader"));
    return hudi.sql(script);
  }
}
