package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Features that Hudi 0.15 records in passing or not at all. */
@Tag("thorough")
class Hudi0150FeaturesTest {
  @TempDir Path folder;

  private HudiTable create(String type, String... settings) throws Exception {
    return Rides.create(Hudi.shared(HudiRelease.V0_15_0), folder, type, settings);
  }

  private void assertRefused(String command, String... words) throws Exception {
    Map<String, ByteBuffer> before = new TableFiles(folder).contents();

    CommandResult outcome = WindrowCli.run(command, folder);

    assertThat(outcome.status()).as("%s", outcome).isEqualTo(1);
    assertThat(outcome.errors()).hasLineCount(1).contains(words);
    assertThat(new TableFiles(folder).contents()).isEqualTo(before);
  }

  @Test
  void bucketsAreCompactedAndNeverClustered() throws Exception {
    HudiTable table =
        create(
            "mor",
            "hoodie.index.type=BUCKET",
            "hoodie.bucket.index.num.buckets=2",
            "hoodie.metadata.enable=false",
            "hoodie.compact.inline=false");
    table.upsert(Rides.rows(1, "range(0, 100, 1, 1)"));
    Rides.upsert(table, 1, 2);

    assertThat(WindrowCli.succeed("compact", folder).output()).doesNotContain("Nothing to compact");
    Rides.upsert(table, 1, 3);

    Rides.assertEachKeyOnce(table, 1, 3);
    assertRefused("cluster", "bucket index");
  }

  @Test
  void bucketsAreSeenBehindEmptyCommits() throws Exception {
    HudiTable table =
        create(
            "cow",
            "hoodie.index.type=BUCKET",
            "hoodie.bucket.index.num.buckets=2",
            "hoodie.metadata.enable=false",
            "hoodie.cleaner.commits.retained=1",
            "hoodie.keep.min.commits=2",
            "hoodie.keep.max.commits=3");
    table.upsert(Rides.rows(1, "range(0, 100, 1, 1)"));
    String first = table.files().completed("commit").get(0);
    for (int commit = 0; commit < 3; commit++) {
      table.upsert(Rides.rows(1, "range(0, 0, 1, 1)"));
    }
    assertThat(table.files().completed("commit")).doesNotContain(first);

    assertRefused("cluster", "bucket index");
    Rides.assertUpsertDoublesNoKey(table, 1, 2);
  }

  @Test
  void mergerThatOnlyItsStrategyIdShowsIsNotCompactedAway() throws Exception {
    HudiTable table = new HudiTable(Hudi.shared(HudiRelease.V0_15_0), folder);
    for (int value : new int[] {10, 5}) {
      table.append(
          "select 1 as id, 1 as ts, %d as v".formatted(value),
          "hoodie.table.name=t",
          "hoodie.datasource.write.table.type=MERGE_ON_READ",
          "hoodie.datasource.write.recordkey.field=id",
          "hoodie.datasource.write.record.merger.strategy=first-wins");
    }
    assertThat(table.files().property("hoodie.compaction.record.merger.strategy"))
        .isEqualTo("first-wins");

    assertRefused("compact", "custom merger", "first-wins");
    WindrowCli.succeed("clean", folder);
  }

  @Test
  void emptyPropertiesAreNamedWithARemedyThatWorks() throws Exception {
    HudiTable table = create("cow");
    Rides.addBatches(table, 0, 2);
    Path file = folder.resolve(".hoodie/hoodie.properties");
    Path backup = Files.move(file, file.resolveSibling("hoodie.properties.backup"));
    Files.createFile(file);

    assertRefused("cluster", "hoodie.properties is cut short");

    Files.delete(file);
    Files.move(backup, file);
    WindrowCli.succeed("cluster", folder);
    Rides.assertEachKeyOnce(table, 2, 1);
  }
}
