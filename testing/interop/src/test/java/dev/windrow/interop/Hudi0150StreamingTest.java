package dev.windrow.interop;

class Hudi0150StreamingTest extends StreamingContract {
  Hudi0150StreamingTest() {
    super(HudiRelease.V0_15_0);
  }
}
