package dev.windrow.interop;

class Hudi120MishapsTest extends MishapsContract {
  Hudi120MishapsTest() {
    super(HudiRelease.V1_2_0);
  }
}
