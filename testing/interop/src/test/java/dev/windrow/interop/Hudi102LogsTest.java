package dev.windrow.interop;

class Hudi102LogsTest extends LogsContract {
  Hudi102LogsTest() {
    super(HudiRelease.V1_0_2);
  }
}
