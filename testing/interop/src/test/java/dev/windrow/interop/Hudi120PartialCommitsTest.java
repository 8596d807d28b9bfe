package dev.windrow.interop;

class Hudi120PartialCommitsTest extends PartialCommitsContract {
  Hudi120PartialCommitsTest() {
    super(HudiRelease.V1_2_0);
  }
}
