package dev.windrow.interop;

class Hudi120ResizeTest extends ResizeContract {
  Hudi120ResizeTest() {
    super(HudiRelease.V1_2_0);
  }
}
