package dev.windrow.interop;

class Hudi0150PartialCommitsTest extends PartialCommitsContract {
  Hudi0150PartialCommitsTest() {
    super(HudiRelease.V0_15_0);
  }
}
