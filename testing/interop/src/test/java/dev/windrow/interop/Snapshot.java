package dev.windrow.interop;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** The rows that Hudi reads from a table at one moment. */
record Snapshot(List<ObjectNode> rows) {
  static final String FILE_NAME = "_hoodie_file_name";
  static final List<String> BOTH_LISTINGS =
      List.of("hoodie.metadata.enable=true", "hoodie.metadata.enable=false");

  static Snapshot of(HudiTable table, String... options) throws IOException {
    if (table.files().property("hoodie.populate.meta.fields").equals("false")) {
      // Hudi hides its five columns in such a table.
      return new Snapshot(
          table.query(
              "select *, substring_index(input_file_name(), '/', -1) as %s from $table"
                  .formatted(FILE_NAME),
              options));
    }
    return new Snapshot(table.rows(options));
  }

  /** The rows less the one column that a rewrite changes. */
  List<ObjectNode> content() {
    return rows.stream().map(row -> row.deepCopy().<ObjectNode>without(FILE_NAME)).toList();
  }

  Set<String> fileNames() {
    return rows.stream().map(row -> row.get(FILE_NAME).asText()).collect(toSet());
  }

  /** Checks that Hudi reads these rows from the table now, with its metadata table and without. */
  Snapshot assertStillReadFrom(HudiTable table) throws IOException {
    Snapshot now = this;
    assertThat(rows).isNotEmpty();
    for (String listing : BOTH_LISTINGS) {
      now = of(table, listing);
      assertThat(now.content()).as(listing).containsExactlyInAnyOrderElementsOf(content());
    }
    return now;
  }

  /** Checks that the rows name exactly the files of the table's last replacecommit. */
  void assertAllInNewFilesOf(HudiTable table) throws IOException {
    List<String> replaceCommits = table.files().completed("replacecommit");
    assertThat(replaceCommits).isNotEmpty();
    String time = TableFiles.timeOf(replaceCommits.get(replaceCommits.size() - 1));
    assertThat(fileNames())
        .containsExactlyInAnyOrderElementsOf(
            table.files().baseFiles().stream()
                .filter(file -> file.endsWith("_" + time + ".parquet"))
                .map(file -> Path.of(file).getFileName().toString())
                .toList());
    assertThat(table.files().pending()).isEmpty();
  }

  /**
   * The options of an incremental query after a commit's file. Version 6 counts by requested time,
   * later ones by completion, and 1.0.2 includes the start.
   */
  static String[] changesAfter(String commit, HudiRelease release) {
    long checkpoint = Long.parseLong(commit.replaceFirst("(\\d+_)?(\\d+)\\..*", "$2"));
    return new String[] {
      "hoodie.datasource.query.type=incremental",
      "hoodie.datasource.read.begin.instanttime="
          + (release == HudiRelease.V1_0_2 ? checkpoint + 1 : checkpoint)
    };
  }

  static void assertSkippingLosesNoRow(HudiTable table, String filter, int rows)
      throws IOException {
    assertThat(
            table.query(
                "select id from $table where " + filter,
                "hoodie.metadata.enable=true",
                "hoodie.enable.data.skipping=true",
                "hoodie.metadata.index.column.stats.enable=true",
                "hoodie.metadata.record.index.enable=true",
                "hoodie.fileIndex.dataSkippingFailureMode=strict"))
        .as(filter)
        .hasSize(rows);
  }
}
