package dev.windrow.interop;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class Hudi102Test extends ReleaseContract {
  Hudi102Test() {
    super(HudiRelease.V1_0_2);
  }

  // For time, CI runs the longest cases on the oldest and the newest Hudi only.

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

  @Tag("thorough")
  @Test
  @Override
  void processKilledInsideTheMetadataUpdateIsRecovered() throws Exception {
    super.processKilledInsideTheMetadataUpdateIsRecovered();
  }

  @Tag("thorough")
  @Test
  @Override
  void hudiCleansAndArchivesAfterARollbackAndAReplaceCommit() throws Exception {
    super.hudiCleansAndArchivesAfterARollbackAndAReplaceCommit();
  }
}
