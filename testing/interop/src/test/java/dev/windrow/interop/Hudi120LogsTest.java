package dev.windrow.interop;

class Hudi120LogsTest extends LogsContract {
  Hudi120LogsTest() {
    super(HudiRelease.V1_2_0);
  }
}
