package dev.windrow.interop;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class Hudi0150HousekeepingTest extends HousekeepingContract {
  Hudi0150HousekeepingTest() {
    super(HudiRelease.V0_15_0);
  }

  @Tag("thorough")
  @Test
  @Override
  void mergeOnRead() throws Exception {
    super.mergeOnRead();
  }
}
