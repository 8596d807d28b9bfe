package dev.windrow.interop;

class Hudi120NonBlockingTest extends NonBlockingContract {
  Hudi120NonBlockingTest() {
    super(HudiRelease.V1_2_0);
  }
}
