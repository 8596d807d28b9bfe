package dev.windrow.interop;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class Hudi120PartitionsTest extends PartitionsContract {
  Hudi120PartitionsTest() {
    super(HudiRelease.V1_2_0);
  }

  @Tag("thorough")
  @Test
  void partitionedRecordIndexForgetsReplacedKeys() throws Exception {
    assertPartitionedRecordIndexForgetsReplacedKeys();
  }
}
