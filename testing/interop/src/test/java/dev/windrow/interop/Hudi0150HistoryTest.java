package dev.windrow.interop;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class Hudi0150HistoryTest extends HistoryContract {
  Hudi0150HistoryTest() {
    super(HudiRelease.V0_15_0);
  }

  @Test
  void mergeOnRead(@TempDir Path folder) throws Exception {
    replayAndAuditFollowHudi("mor", folder);
  }

  @Test
  @Tag("thorough")
  void copyOnWrite(@TempDir Path folder) throws Exception {
    replayAndAuditFollowHudi("cow", folder);
  }
}
