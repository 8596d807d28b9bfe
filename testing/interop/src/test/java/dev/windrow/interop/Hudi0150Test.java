package dev.windrow.interop;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class Hudi0150Test extends ReleaseContract {
  Hudi0150Test() {
    super(HudiRelease.V0_15_0);
  }

  // For time, CI runs these on another release only.

  @Tag("thorough")
  @Test
  @Override
  void recordIndexAndColumnStatisticsFollowTheRows() throws Exception {
    super.recordIndexAndColumnStatisticsFollowTheRows();
  }

  @Tag("thorough")
  @Test
  @Override
  void nestedTypesAndChangedColumnsSurvive() throws Exception {
    super.nestedTypesAndChangedColumnsSurvive();
  }
}
