package dev.windrow.interop;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("thorough")
class Hudi120HistoryTest extends HistoryContract {
  Hudi120HistoryTest() {
    super(HudiRelease.V1_2_0);
  }

  @Test
  void mergeOnRead(@TempDir Path folder) throws Exception {
    replayAndAuditFollowHudi("mor", folder);
  }

  @Test
  void copyOnWrite(@TempDir Path folder) throws Exception {
    replayAndAuditFollowHudi("cow", folder);
  }
}
