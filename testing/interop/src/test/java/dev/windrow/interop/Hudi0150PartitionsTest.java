package dev.windrow.interop;

class Hudi0150PartitionsTest extends PartitionsContract {
  Hudi0150PartitionsTest() {
    super(HudiRelease.V0_15_0);
  }
}
