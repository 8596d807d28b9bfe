package dev.windrow.interop;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class Hudi0150CompactionTest extends CompactionContract {
  Hudi0150CompactionTest() {
    super(HudiRelease.V0_15_0);
  }

  // For time, CI runs these on another release only.

  @Tag("thorough")
  @Test
  @Override
  void eachCompactsThePlanOfTheOtherWithWritesLandingMeanwhile() throws Exception {
    super.eachCompactsThePlanOfTheOtherWithWritesLandingMeanwhile();
  }
}
