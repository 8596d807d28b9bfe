package dev.windrow.interop;

class Hudi102MishapsTest extends MishapsContract {
  Hudi102MishapsTest() {
    super(HudiRelease.V1_0_2);
  }
}
