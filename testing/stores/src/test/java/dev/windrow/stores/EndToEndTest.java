package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.interop.CommandResult;
import dev.windrow.interop.HudiTable;
import dev.windrow.interop.SeaweedFs;
import dev.windrow.interop.WindrowCli;
import dev.windrow.table.Table;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Hudi writes a table on remote storage, Windrow is killed in the middle of its commit and run
 * again, and Hudi judges each stage.
 */
class EndToEndTest extends JudgedByHudi {
  @Test
  @Tag("thorough")
  void onHdfs() throws Exception {
    onHdfs(this::survivesAKillInMidCommit);
  }

  @Test
  void onS3() throws Exception {
    String location = SeaweedFs.shared().newLocation();

    survivesAKillInMidCommit(location);

    assertThat(SeaweedFs.shared().openUploads(location)).isEmpty();
  }

  @Test
  void secretThatTheServerRefusesIsNeverPrinted() throws Exception {
    String wrong = "not/the+secret";

    CommandResult refused =
        WindrowCli.run(
            "doctor",
            SeaweedFs.shared().newLocation(),
            "--verbose",
            "--config",
            settingsFile(),
            "--set",
            "windrow.hadoop.fs.s3a.secret.key=" + wrong);

    assertThat(refused.status()).isOne();
    assertThat(refused.output() + refused.errors())
        .contains("permission denied")
        .doesNotContain(wrong, SeaweedFs.SECRET_KEY);
  }

  private void survivesAKillInMidCommit(String location) throws Exception {
    HudiTable table = create(location, "cow");
    table.bulkInsert(ROWS.formatted(1, 0, 100, 1));
    table.bulkInsert(ROWS.formatted(1, 100, 200, 1));
    List<ObjectNode> before = rowsOf(table, LISTINGS.get(0));
    Table files = new BareTable(location, hadoop).open(Map.of());
    Storage storage = files.storage();
    int logs = storage.list(".hoodie/metadata/files").size();
    assertThat(before).hasSize(200);
    assertThat(files.version().number()).isEqualTo(tableVersion());

    CommandResult killed =
        WindrowCli.runUnless(
            () -> storage.list(".hoodie/metadata/files").size() > logs,
            "cluster",
            location,
            "--config",
            settingsFile());

    assertThat(killed.wasKilled()).as(killed.errors()).isTrue();
    assertThat(files.readTimeline().pendingWrites())
        .map(TimelineInstant::state)
        .containsExactly(State.INFLIGHT);
    assertThat(rowsOf(table, LISTINGS.get(0))).isEqualTo(before);

    CommandResult resumed =
        WindrowCli.succeed(
            "run", "--table", location, "--until-idle", "--verbose", "--config", settingsFile());

    assertThat(resumed.output() + resumed.errors()).doesNotContain(SeaweedFs.SECRET_KEY);
    assertThat(files.readTimeline().pendingWrites()).isEmpty();
    assertThat(filesBelow(storage, ".hoodie/.windrow")).isEmpty();
    assertThat(filesBelow(storage, "city=oslo"))
        .filteredOn(name -> name.endsWith(".parquet"))
        .hasSize(3);
    for (String listing : LISTINGS) {
      assertThat(rowsOf(table, listing)).as(listing).isEqualTo(before);
    }
    assertThat(table.query("select distinct _hoodie_file_name from $table", LISTINGS.get(0)))
        .hasSize(2);

    assertThat(
            new ObjectMapper()
                .readTree(
                    WindrowCli.succeed(
                            "clean",
                            location,
                            "--dry-run",
                            "--json",
                            "--requests",
                            "--config",
                            settingsFile())
                        .output())
                .get("requests")
                .findValuesAsText("kind"))
        .contains("GET", "LIST");

    table.upsert(ROWS.formatted(2, 0, 200, 7));

    assertThat(rowsOf(table, LISTINGS.get(0)))
        .map(row -> List.of(row.get("id").asInt(), row.get("ts").asInt()))
        .isEqualTo(
            IntStream.range(0, 200).mapToObj(id -> List.of(id, id % 7 == 0 ? 2 : 1)).toList());
  }
}
