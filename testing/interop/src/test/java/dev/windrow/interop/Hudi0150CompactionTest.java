package dev.windrow.interop;

class Hudi0150CompactionTest extends CompactionContract {
  Hudi0150CompactionTest() {
    super(HudiRelease.V0_15_0);
  }
}
