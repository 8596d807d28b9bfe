package dev.windrow.interop;

class Hudi120CaptureTest extends CaptureContract {
  Hudi120CaptureTest() {
    super(HudiRelease.V1_2_0);
  }
}
