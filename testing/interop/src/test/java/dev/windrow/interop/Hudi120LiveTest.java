package dev.windrow.interop;

class Hudi120LiveTest extends LiveWritersContract {
  Hudi120LiveTest() {
    super(HudiRelease.V1_2_0);
  }
}
