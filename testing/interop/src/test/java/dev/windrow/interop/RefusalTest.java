package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefusalTest {
  @TempDir Path folder;

  @Test
  void bucketIndexIsRefused() throws Exception {
    HudiTable table =
        Rides.create(
            Hudi.shared(HudiRelease.V1_2_0),
            folder,
            "cow",
            "hoodie.index.type=BUCKET",
            "hoodie.bucket.index.num.buckets=2");
    table.upsert(Rides.rows(1, "range(0, 20, 1, 1)"));

    assertRefused("bucket");
  }

  @Test
  void expressionIndexIsRefused() throws Exception {
    HudiTable table = Rides.create(Hudi.shared(HudiRelease.V1_2_0), folder, "cow");
    Rides.addBatches(table, 0, 1);
    table.execute(
        "create index lower_rider on $table using column_stats(rider) options(expr='lower')",
        "hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.InProcessLockProvider");

    assertRefused("expression index");
  }

  @Test
  void lanceFilesAreRefused() throws Exception {
    PublicTables.unzip("cow_v9_lance_nonpartitioned", folder);

    assertRefused("lance");
  }

  @Test
  void damagedPagesCostOnlyTheirGroupAndHudiWritesAfter() throws Exception {
    HudiTable table = Rides.create(Hudi.shared(HudiRelease.V1_2_0), folder, "cow");
    Rides.addBatches(table, 0, 2);
    List<String> baseFiles = table.files().baseFiles();
    Path input = folder.resolve(baseFiles.get(0));
    byte[] sound = Files.readAllBytes(input);
    byte[] damaged = sound.clone();
    Arrays.fill(damaged, 4, 1000, (byte) 0xff); // The footer stays sound, so a plan is made.
    Files.write(input, damaged);

    CommandResult outcome = WindrowCli.run("cluster", folder);

    assertThat(outcome.status()).as("%s", outcome).isEqualTo(1);
    assertThat(outcome.errors()).contains(input.getFileName().toString());
    assertThat(table.files().pending()).isEmpty();
    assertThat(table.files().baseFiles())
        .filteredOn(file -> !baseFiles.contains(file))
        .singleElement()
        .asString()
        .startsWith("city=oslo/");
    Files.write(input, sound);
    Rides.assertUpsertDoublesNoKey(table, 2, 2);
  }

  private void assertRefused(String reason) throws Exception {
    TableFiles files = new TableFiles(folder);
    Map<String, ByteBuffer> before = files.contents();

    CommandResult outcome = WindrowCli.run("cluster", folder, "--sort-by", "id");

    assertThat(outcome.status()).as("%s", outcome).isEqualTo(1);
    assertThat(outcome.output()).isEmpty();
    assertThat(outcome.errors()).hasLineCount(1).containsIgnoringCase(reason);
    assertThat(files.contents()).isEqualTo(before);
  }
}
