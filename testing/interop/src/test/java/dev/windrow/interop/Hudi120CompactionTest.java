package dev.windrow.interop;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class Hudi120CompactionTest extends CompactionContract {
  Hudi120CompactionTest() {
    super(HudiRelease.V1_2_0);
  }

  // For time, CI runs these on another release only.

  @Tag("thorough")
  @Test
  @Override
  void hudiWritesWhileWindrowsCompactionIsPendingAndReadsItsMergedLogs() throws Exception {
    super.hudiWritesWhileWindrowsCompactionIsPendingAndReadsItsMergedLogs();
  }
}
