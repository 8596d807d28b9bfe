package dev.windrow.interop;

class Hudi120CompactionTest extends CompactionContract {
  Hudi120CompactionTest() {
    super(HudiRelease.V1_2_0);
  }
}
