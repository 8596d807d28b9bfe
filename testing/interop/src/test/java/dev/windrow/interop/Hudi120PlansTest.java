package dev.windrow.interop;

class Hudi120PlansTest extends SharedPlansContract {
  Hudi120PlansTest() {
    super(HudiRelease.V1_2_0);
  }
}
