package dev.windrow.interop;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class Hudi120Test extends ReleaseContract {
  Hudi120Test() {
    super(HudiRelease.V1_2_0);
  }

  // For time, CI runs these on another release only.

  @Tag("thorough")
  @Test
  @Override
  void processKilledInsideTheMetadataUpdateIsRecovered() throws Exception {
    super.processKilledInsideTheMetadataUpdateIsRecovered();
  }
}
