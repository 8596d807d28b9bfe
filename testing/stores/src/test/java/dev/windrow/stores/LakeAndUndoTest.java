package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.interop.HudiTable;
import dev.windrow.interop.SeaweedFs;
import dev.windrow.interop.WindrowCli;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.TimelineInstant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The commands find, serve, replace and restore Hudi's table in a lake on remote storage. */
@Tag("thorough")
class LakeAndUndoTest extends JudgedByHudi {
  private static final String LOCK =
      "hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.";

  @Test
  void onHdfs() throws Exception {
    onHdfs(root -> servesAndUndoes(root, LOCK + "FileSystemBasedLockProvider"));
  }

  @Test
  void onS3() throws Exception {
    String root = SeaweedFs.shared().newLocation();
    servesAndUndoes(root, LOCK + "StorageBasedLockProvider");
    assertThat(SeaweedFs.shared().openUploads(root)).isEmpty();
  }

  private void servesAndUndoes(String root, String lock) throws Exception {
    String location = root + "/eu/rides";
    HudiTable table = create(location, "mor", "hoodie.compact.inline=false");
    table.bulkInsert(ROWS.formatted(1, 0, 10, 1));
    table.bulkInsert(ROWS.formatted(1, 10, 20, 1));
    table.upsert(ROWS.formatted(2, 0, 20, 5));
    List<ObjectNode> saved = rowsOf(table, LISTINGS.get(0));
    Table files = new BareTable(location, hadoop).open(Map.of());
    String savepoint = latestWrite(files);
    windrow("savepoint", location);

    assertThat(windrow("status", root)).contains("1 table", "observe");
    assertThat(windrow("run", "--lake", root, "--until-idle"))
        .contains("0 served, 1 only observed");
    assertThat(latestWrite(files)).isEqualTo(savepoint);
    windrow(
        "run",
        "--lake",
        root,
        "--until-idle",
        "--set",
        lock,
        "--set",
        "hoodie.clustering.async.max.commits=1");
    assertThat(files.readTimeline().with(Action.REPLACE_COMMIT)).hasSize(1);
    assertThat(idsIn(table)).hasSize(20);

    Path oslo = Files.writeString(folder.resolve("oslo.csv"), "id,ts,city\n100,3,oslo\n");
    windrow("write", location, oslo, "--op", "overwrite");
    windrow("drop-partition", location, "city=lima");
    assertThat(idsIn(table)).containsExactly(100L);
    windrow("rollback", location, latestWrite(files), "--yes");
    assertThat(idsIn(table)).hasSize(11);

    windrow("restore", location, savepoint, "--yes");
    for (String listing : LISTINGS) {
      assertThat(rowsOf(table, listing)).as(listing).isEqualTo(saved);
    }
    assertThat(files.readTimeline().instants()).allMatch(TimelineInstant::isCompleted);
    table.upsert(ROWS.formatted(4, 15, 25, 1));
    assertThat(idsIn(table)).hasSize(25).doesNotHaveDuplicates();
  }

  private String windrow(Object... arguments) throws Exception {
    return WindrowCli.succeed(
            Stream.concat(Stream.of(arguments), Stream.of("--config", settingsFile())).toArray())
        .output();
  }

  private static String latestWrite(Table table) {
    List<TimelineInstant> writes = table.readTimeline().completedWrites();
    return writes.get(writes.size() - 1).time().text();
  }

  /** As Hudi reads them, with its metadata table and without. */
  private static List<Long> idsIn(HudiTable table) throws IOException {
    List<ObjectNode> rows = rowsOf(table, LISTINGS.get(0));
    assertThat(rowsOf(table, LISTINGS.get(1))).isEqualTo(rows);
    return rows.stream().map(row -> row.get("id").asLong()).toList();
  }
}
