package dev.windrow.interop;

class Hudi0150CaptureTest extends CaptureContract {
  Hudi0150CaptureTest() {
    super(HudiRelease.V0_15_0);
  }
}
