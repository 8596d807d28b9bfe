package dev.windrow.interop;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class Hudi120HousekeepingTest extends HousekeepingContract {
  Hudi120HousekeepingTest() {
    super(HudiRelease.V1_2_0);
  }

  @Tag("thorough")
  @Test
  @Override
  void mergeOnRead() throws Exception {
    super.mergeOnRead();
  }
}
