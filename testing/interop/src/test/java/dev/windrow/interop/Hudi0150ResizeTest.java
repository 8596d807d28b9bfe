package dev.windrow.interop;

class Hudi0150ResizeTest extends ResizeContract {
  Hudi0150ResizeTest() {
    super(HudiRelease.V0_15_0);
  }
}
