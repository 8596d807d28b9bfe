package dev.windrow.interop;

class Hudi0150LogsTest extends LogsContract {
  Hudi0150LogsTest() {
    super(HudiRelease.V0_15_0);
  }
}
