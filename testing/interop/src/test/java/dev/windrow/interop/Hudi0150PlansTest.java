package dev.windrow.interop;

import org.junit.jupiter.api.Tag;

@Tag("thorough")
class Hudi0150PlansTest extends SharedPlansContract {
  Hudi0150PlansTest() {
    super(HudiRelease.V0_15_0);
  }
}
