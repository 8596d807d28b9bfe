package dev.windrow.interop;

class Hudi120StreamingTest extends StreamingContract {
  Hudi120StreamingTest() {
    super(HudiRelease.V1_2_0);
  }
}
