package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergeOnReadTest {
  @Test
  void slicesWithLogsAreSkippedWithAReasonAndTheRestIsClustered(@TempDir Path folder)
      throws Exception {
    HudiTable table = Rides.create(Hudi.shared(HudiRelease.V1_2_0), folder, "mor");
    Rides.addBatches(table, 0, 2);
    table.upsert(Rides.rows(2, "range(0, 200, 14, 1)")); // Even ids, so both files of Oslo.
    Snapshot before = Snapshot.of(table);

    Outcome outcome = Windrow.succeed("cluster", folder, "--dry-run");
    Windrow.succeed("cluster", folder);

    assertThat(outcome.output().lines()).anyMatch(line -> line.matches(".*oslo.*log.*"));
    before.assertStillReadFrom(table);
    String time = TableFiles.timeOf(table.files().completed("replacecommit").get(0));
    assertThat(table.files().baseFiles())
        .filteredOn(file -> file.contains(time))
        .singleElement()
        .asString()
        .startsWith("city=lima/");
  }
}
