package dev.windrow.interop;

class Hudi0150PlansTest extends SharedPlansContract {
  Hudi0150PlansTest() {
    super(HudiRelease.V0_15_0);
  }
}
