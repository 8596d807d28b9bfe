package dev.windrow.interop;

class Hudi0150MishapsTest extends MishapsContract {
  Hudi0150MishapsTest() {
    super(HudiRelease.V0_15_0);
  }
}
